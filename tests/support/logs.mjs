/** Simulated logs in VW's text format. */

export function seededUniform(seed) {
  let state = seed * 7919 + 1;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** `kind` is 'lines' (one for each action), 'bandit', 'evaluation', 'classes', 'signs' or 'regression'. */
export function simulatedLog(kind, events, seed = 1) {
  const uniform = seededUniform(seed);
  const below = (limit) => Math.floor(uniform() * limit);
  const number = (size = 1) => ((uniform() - 0.3) * size).toFixed(3);
  const event = (_, index) => {
    const [user, count] = [below(4), kind === 'lines' ? 2 + below(4) : 3];
    const context = `|User kind:u${user} hour:${number(20)} ${below(30)} w${below(6)} w${below(6)} |T t${below(3)}:${number()}`;
    const cost = (action) =>
      (action === user % count ? 0.3 * uniform() : 0.4 + 0.6 * uniform()).toFixed(3);
    const action = below(count);
    const observed = `${cost(action)}:${(0.1 + 0.5 * uniform()).toFixed(2)}`;
    const isLabelled = index % 13 !== 5;
    if (kind === 'lines') {
      const line = (_, at) =>
        `${isLabelled && at === action ? `0:${observed} ` : ''}|Action id:a${at} price:${number(3)} |T own${at % 2}\n`;
      return `shared ${context}\n${Array.from({ length: count }, line).join('')}\n`;
    }
    const label = {
      bandit: `${action + 1}:${observed}`,
      evaluation: `${below(3) + 1} ${action + 1}:${observed}`,
      classes: [0, 1, 2].map((at) => `${at + 1}:${cost(at)}`).join(' '),
      signs: cost(0) < 0.6 ? '1' : '-1',
      regression: `${cost(0) * 4 - 1} ${1 + below(3)} ${below(5) ? 0 : 0.25}`,
    }[kind];
    return `${isLabelled || kind === 'evaluation' ? label : ''} 'e${index} ${context} |Action price:${number(3)}\n`;
  };
  return Array.from({ length: events }, event).join('');
}

const EXPLORERS = [
  '',
  '--epsilon 0.3 --first_only',
  '--first 40',
  '--first 10 --epsilon 0.2',
  '--softmax --lambda 4',
  '--softmax --epsilon 0.4 --lambda 9',
  '--bag 4',
  '--bag 3 --greedify --epsilon 0.1 --random_seed 5',
  '--cover 3',
  '--cover 4 --psi 0.2 --epsilon 0.2 --nounif',
];
const REGRESSION_BASED = [
  '--squarecb',
  '--squarecb --gamma_scale 50 --gamma_exponent 0.3 --epsilon 0.1',
  '--regcb',
  '--regcb --mellowness 0.001 --cb_min_cost -0.5 --cb_max_cost 2',
  '--regcb --mellowness 0.001 --epsilon 0.2',
];
const UPDATES = [
  '',
  '--sgd -l 0.001',
  '--adaptive -l 0.01',
  '--normalized -l 0.1',
  '--invariant',
  '--adaptive --invariant',
  '--normalized --invariant',
  '--adaptive --normalized',
  '--power_t 0.3',
  '--normalized --invariant --power_t 0.7',
  '--initial_t 5',
  '--invariant --initial_t 20',
  '--l1 0.0003',
  '--l2 0.001',
  '--l1 0.0001 --l2 0.0001',
  '-b 6',
  '--noconstant',
  '--hash all --hash_seed 7',
  '--ignore T',
  '--keep UA',
  '--min_prediction -1 --max_prediction 1',
  '-q UA -q TU -q AU',
  '-q UU --cubic TUT',
  '-q ::',
  '-q U: -q :A',
  '--interactions UUTA --cubic :::',
  '--cubic T:: --interactions :T::',
  '--passes 9 -c -k',
  '--passes 3 -c -k --holdout_off --decay_learning_rate 0.5',
  '--ngram 3 --skips 2 -q UA',
];

/** Every learner, explorer and cost type, each with the kind of log that it reads. */
export const LEARNERS = [
  ...UPDATES.map((options) => ['regression', options]),
  ['signs', '--loss_function logistic'],
  ['signs', '--loss_function logistic --link logistic --sgd -l 0.01'],
  ['classes', '--csoaa 3'],
  ['classes', '--csoaa 3 -q UA --l2 0.001'],
  ...['mtr', 'ips', 'dm', 'dr']
    .flatMap((type) => [
      ['lines', `--cb_adf --rank_all --cb_type ${type} -q UA --clip_p 0.3`],
      ['lines', `--cb_adf --cb_type ${type} -q ::`],
      ...EXPLORERS.map((explorer) => [
        'lines',
        `--cb_explore_adf --cb_type ${type} -q UA ${explorer}`,
      ]),
      ['lines', `--cb_explore_adf --cb_type ${type} -q UA --cover 2 --clip_p 0.3`],
      ['bandit', `--cb 3 --cb_type ${type} -q UA`],
      ...['', '--bag 3', '--cover 2', '--first 20'].map((explorer) => [
        'bandit',
        `--cb_explore 3 --cb_type ${type} ${explorer}`,
      ]),
    ])
    .filter(([, options]) => !/dm.*cover/.test(options)),
  ['lines', '--cb_explore_adf -q UA --softmax --cb_type dr --initial_t 3'],
  ...REGRESSION_BASED.map((explorer) => ['lines', `--cb_explore_adf -q UA ${explorer}`]),
  ['lines', '--cb_explore_adf -q UA --softmax --cb_sample --random_seed 9'],
  ['lines', '--cb_explore_adf -q UA --softmax --ngram 2 --l1 0.00001 -b 10'],
  ['lines', '--cb_explore_adf -q UA --softmax --invariant'],
  ['lines', '--cb_explore_adf -q UA --softmax --passes 4 -c -k --holdout_off'],
  ...['ips', 'dm', 'dr'].map((type) => [
    'bandit',
    `--cb 3 --cb_force_legacy --cb_type ${type} -q UA`,
  ]),
  ...['ips', 'dr'].map((type) => ['evaluation', `--cb 3 --eval --cb_type ${type}`]),
];
