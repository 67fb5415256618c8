//! The members that each effort tries. They were chosen on the tuning tables of `benches/accuracy`.

use super::dataset::Dataset;
use super::options::Effort;
use super::problem::Problem;
use super::recipe::Member;
use super::workload::Workload;
use crate::base::error::Result;
use crate::model::Params;
use crate::model::objective::Link;

/// With fewer, an additive model all but separates its own classes, and trees after it learn noise.
/// They then start afresh.
const MIN_ROWS_TO_FOLLOW_CLASSES: usize = 800;

const MAX_HASTY_ETA: f64 = 0.4;

/// How a forest differs from the usual settings. `eta` and `child_weight` multiply those.
#[derive(Clone, Copy)]
struct Style {
    has_random_thresholds: bool,
    depth: usize,
    eta: f64,
    child_weight: f64,
    rows: f64,
    /// `None` is the usual share.
    columns: Option<f64>,
}

/// Random thresholds smooth the steps of a forest, which helps most where rows are few.
const SMOOTH: Style = Style {
    has_random_thresholds: true,
    depth: 6,
    eta: 1.3,
    child_weight: 0.1,
    rows: 0.8,
    columns: Some(1.0),
};
const DEEP: Style = Style { depth: 8, eta: 0.8, rows: 0.6, ..SMOOTH };
const SHARP: Style =
    Style { has_random_thresholds: false, eta: 0.7, child_weight: 0.3, columns: None, ..SMOOTH };

/// Each has the least effort that tries it, its forest, whether it is additive or starts so, and
/// whether it has derived features.
const MEMBERS: [(Effort, Option<Style>, bool, bool); 8] = [
    (Effort::Fast, Some(SMOOTH), false, false),
    (Effort::Good, None, true, false),
    (Effort::Good, Some(Style { depth: 5, eta: 1.5, ..SHARP }), true, false),
    (Effort::Best, Some(SHARP), false, false),
    (Effort::Best, Some(DEEP), false, false),
    (Effort::Best, Some(Style { eta: 0.8, columns: Some(0.7), ..SMOOTH }), false, true),
    (Effort::Best, None, true, true),
    (Effort::Best, Some(Style { depth: 4, eta: 1.0, ..SHARP }), true, true),
];

impl Effort {
    /// The least share of a blend that is worth a member's trees.
    pub fn min_share(self) -> f64 {
        if self == Self::Best { 0.03 } else { 0.1 }
    }
}

impl Style {
    fn applied_to(self, usual: Params, workload: &Workload) -> Params {
        let haste = workload.haste();
        let styled = Params {
            extra_trees: self.has_random_thresholds,
            max_depth: self.depth,
            eta: (usual.eta * self.eta * haste).min(MAX_HASTY_ETA),
            min_child_weight: usual.min_child_weight * self.child_weight,
            subsample: self.rows,
            colsample_bynode: self.columns.unwrap_or(usual.colsample_bynode),
            ..usual
        };
        if !workload.is_heavy() {
            return styled;
        }
        Params {
            rounds: ((styled.rounds as f64 / (haste * haste)) as usize).max(40),
            early_stopping_rounds: styled
                .early_stopping_rounds
                .map(|it| ((it as f64 / haste) as usize).max(5)),
            max_bin: 64,
            // Among many classes each is rare at first, and a long Newton step would overshoot.
            max_delta_step: if styled.objective.link() == Link::Softmax {
                4.0
            } else {
                styled.max_delta_step
            },
            ..styled
        }
    }
}

/// The members that each effort adds, up to the one asked for. The very first is a forest.
pub fn portfolio(problem: &Problem, data: &Dataset) -> Result<Vec<(Effort, Vec<Member>)>> {
    let (options, workload) = (&problem.options, Workload::of(problem));
    let usual = Params::resolve(options, data, &|it| it)?;
    if !options.blends() || data.labels.validation_rows() == 0 {
        return Ok(vec![(options.effort(), vec![Member::forest(usual)])]);
    }
    let is_smooth = usual.has_likelihood();
    let has_additive = is_smooth && !options.params.shapes_trees();
    let may_follow = has_additive
        && (data.classes.is_none() || problem.rows.len() >= MIN_ROWS_TO_FOLLOW_CLASSES);
    let mut stages: Vec<(Effort, Vec<Member>)> = Vec::new();
    for (index, (effort, style, is_additive, derives)) in (0..).zip(MEMBERS) {
        let is_allowed = match style {
            None => has_additive,
            Some(_) if is_additive => is_smooth && !workload.is_extreme(),
            Some(_) => is_smooth || !derives,
        };
        // A derived feature is itself an interaction of two columns.
        let is_barred = derives && usual.interaction_constraints.is_some();
        if effort > options.effort() || !is_allowed || is_barred {
            continue;
        }
        let is_additive = is_additive && (style.is_none() || may_follow);
        let forest = |style: Style| {
            let vary = |it: Params| match is_smooth {
                true => style.applied_to(it, &workload),
                false => Params { extra_trees: index > 0 && style.has_random_thresholds, ..it },
            };
            Params::resolve(options, data, &vary).map(|it| Params { seed: it.seed + index, ..it })
        };
        let member = Member { forest: style.map(forest).transpose()?, is_additive, derives };
        match stages.last_mut().filter(|it| it.0 == effort) {
            Some(stage) => stage.1.push(member),
            None => stages.push((effort, vec![member])),
        }
    }
    Ok(stages)
}

/// Those of all stages.
pub fn members(problem: &Problem, data: &Dataset) -> Result<Vec<Member>> {
    Ok(portfolio(problem, data)?.into_iter().flat_map(|it| it.1).collect())
}
