/** A model's report as one HTML file, with no scripts and nothing to fetch. */

import { render } from 'preact';
import { pause } from '../../shared/pause';
import base from '../../styles/base.css?inline';
import chart from '../../styles/chart.css?inline';
import decide from '../../styles/decide.css?inline';
import drawing from '../../styles/drawing.css?inline';
import frame from '../../styles/frame.css?inline';
import listing from '../../styles/listing.css?inline';
import modelStyles from '../../styles/model.css?inline';
import report from '../../styles/report.css?inline';
import scores from '../../styles/scores.css?inline';
import { Report, titleOf } from './Report';
import { gather, type ReportRequest } from './reportData';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";
/** That of its text on an A4 page. Plots are drawn to it, and then scale. */
const WIDTH = 760;

export async function toReport(request: ReportRequest): Promise<string> {
  const data = await gather(request);
  // Plots measure themselves, so they must be laid out.
  const holder = document.body.appendChild(document.createElement('div'));
  holder.inert = true;
  Object.assign(holder.style, { position: 'fixed', top: 0, right: '200%', width: `${WIDTH}px` });
  try {
    await pause();
    render(<Report {...data} />, holder);
    await pause(50);
    for (const svg of holder.querySelectorAll('.plot > svg')) {
      svg.setAttribute(
        'viewBox',
        `0 0 ${svg.parentElement?.clientWidth} ${svg.getAttribute('height')}`,
      );
      svg.removeAttribute('height');
    }
    for (const card of holder.querySelectorAll('.card')) {
      for (const name of card.getAttributeNames())
        if (/^(aria-|role|tabindex)/.test(name)) card.removeAttribute(name);
    }
    const title = Object.assign(document.createElement('title'), {
      textContent: titleOf(data.model),
    });
    const styles = [base, frame, chart, listing, drawing, modelStyles, scores, decide, report].join(
      '\n',
    );
    return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${title.outerHTML}
<style>${styles}</style>
${holder.innerHTML}
</html>
`;
  } finally {
    render(null, holder);
    holder.remove();
  }
}
