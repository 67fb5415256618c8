import base from '../styles/base.css?inline';
import chart from '../styles/chart.css?inline';
import controls from '../styles/controls.css?inline';
import drawing from '../styles/drawing.css?inline';
import elements from '../styles/elements.css?inline';
import frame from '../styles/frame.css?inline';
import tree from '../styles/tree.css?inline';

let sheet: CSSStyleSheet | undefined;

/** One that is constructed, unlike a style element, passes a strict content security policy. */
export function styleSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([base, frame, controls, chart, tree, drawing, elements].join('\n'));
  }
  return sheet;
}
