/** Fits TypeDoc's output to this package. It runs from the cache, beside the installed TypeDoc. */

import { Comment, Converter, ReflectionKind } from 'typedoc';
import { MemberRouter } from 'typedoc-plugin-markdown';

/** Each entry point's specifier and purpose, by the name of its declarations' file. */
const ENTRY_POINTS = {
  index: ['sherwood-ml', 'The whole package.'],
  predict: ['sherwood-ml/predict', 'A small download that loads a model, predicts and explains.'],
  bandit: ['sherwood-ml/bandit', 'A small download for bandits.'],
};

/** Names a page for its export alone, so that links outlive a change of its kind or its module. */
class FlatRouter extends MemberRouter {
  getIdealBaseName({ name }) {
    return name.replace('/', '-');
  }
}

function nameEntryPoints(project) {
  for (const module of project.getReflectionsByKind(ReflectionKind.Module)) {
    const [specifier, text] = ENTRY_POINTS[module.name];
    module.name = specifier;
    module.comment = new Comment([{ kind: 'text', text }]);
  }
}

/** Leaves out what the declarations hold only as a side effect of how they are written. */
function removeArtefacts(project) {
  // Stripping an `@internal` constructor leaves what looks like a public one with no parameters.
  for (const method of project.getReflectionsByKind(ReflectionKind.Constructor)) {
    if (!method.signatures?.some(({ parameters }) => parameters?.length))
      project.removeReflection(method);
  }
  for (const parameter of project.getReflectionsByKind(ReflectionKind.Parameter)) {
    // `...none: []` is there to refuse stray arguments.
    if (parameter.name === 'none' && parameter.flags.isRest) project.removeReflection(parameter);
    if (parameter.name === '__namedParameters') parameter.name = 'options';
  }
}

export function load(app) {
  app.renderer.defineRouter('flat', FlatRouter);
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    nameEntryPoints(project);
    removeArtefacts(project);
  });
}
