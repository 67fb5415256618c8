//! A log's columns as the codes that the search takes, and its plans back in terms of the columns.

use std::collections::BTreeSet;

use super::{Axis, Plan, Problem, Test};
use crate::base::task::Pace;
use crate::policy::log::Log;
use crate::policy::model::labels::fold;
use crate::policy::model::tree::{Among, PolicyNode, Question};
use crate::table::{Column, Values};
use crate::tree::Cuts;

enum Scale {
    Thresholds(Vec<f32>),
    Levels(Vec<String>),
    /// Levels of a table that differ in more than case and spacing.
    FoldedLevels(Vec<String>),
    /// An event's feature that is there or not.
    Flag,
}

pub(crate) struct Grid {
    columns: Vec<(String, Scale)>,
    /// In an event, a feature that is absent is 0.
    missing_is_zero: bool,
}

impl Grid {
    /// Also gives the axes, and the codes of the decisions one by one.
    pub async fn new(
        log: &Log,
        columns: &[&Column],
        decisions: &[usize],
        max_bin: usize,
        pace: &Pace,
    ) -> (Self, Vec<Axis>, Vec<u8>) {
        let rows: Vec<usize> = decisions.iter().map(|&at| log.decisions[at].row as usize).collect();
        let (mut scales, mut axes, mut codes) =
            (Vec::new(), Vec::new(), vec![0; rows.len() * columns.len()]);
        for (position, column) in columns.iter().enumerate() {
            let (mut scale, axis, own) = encode(&column.take(&rows), max_bin);
            if log.source.is_some()
                && (0..column.len()).all(|row| [0.0, 1.0].contains(&column.number(row)))
            {
                scale = Scale::Flag;
            }
            if let (Scale::Levels(names), Values::Labels { levels, .. }) =
                (&mut scale, &column.values)
                && log.source.is_none()
                && !column.notation.is_case_sensitive
                && BTreeSet::from_iter(levels.iter().map(|it| fold(it))).len() == levels.len()
            {
                scale = Scale::FoldedLevels(std::mem::take(names));
            }
            codes[position..]
                .iter_mut()
                .step_by(columns.len())
                .zip(own)
                .for_each(|(slot, code)| *slot = code);
            scales.push((column.name.clone(), scale));
            axes.push(axis);
            pace.pause(0, 1).await;
        }
        (Self { columns: scales, missing_is_zero: log.source.is_some() }, axes, codes)
    }

    /// Appends the nodes of a plan for some of `total` rows, each before its children.
    pub fn write(
        &self,
        plan: &Plan,
        problem: &Problem,
        rows: &[usize],
        total: usize,
        nodes: &mut Vec<PolicyNode>,
    ) {
        let share = rows.len() as f64 / total as f64;
        let &Plan::Ask(feature, test, ref sides) = plan else {
            return nodes.push(PolicyNode::Leaf {
                action: plan.action(&[], &[]),
                share,
                gain: None,
            });
        };
        let ((column, scale), axis) = (&self.columns[feature], &problem.axes[feature]);
        let (yes, no): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|&&row| test.passes(problem.codes(row)[feature], axis));
        let question = match (test, scale) {
            (Test::AtMost { code, with_missing }, Scale::Thresholds(thresholds)) => {
                let threshold = thresholds[usize::from(code)];
                let has_gaps = rows.iter().any(|&row| problem.codes(row)[feature] == axis.missing);
                let by_default =
                    if self.missing_is_zero { 0.0 < threshold } else { yes.len() > no.len() };
                Question::Below {
                    threshold,
                    missing_passes: if has_gaps { with_missing } else { by_default },
                }
            }
            (Test::Is(code), Scale::Levels(levels)) if code != axis.missing => {
                Question::Is(levels[usize::from(code)].clone())
            }
            (Test::Is(code), Scale::FoldedLevels(levels)) if code != axis.missing => {
                Question::IsLike(levels[usize::from(code)].clone())
            }
            (_, Scale::Levels(_) | Scale::FoldedLevels(_)) => Question::Missing(Among::Labels),
            (_, Scale::Thresholds(_)) => Question::Missing(Among::Numbers),
            (_, Scale::Flag) => Question::Missing(Among::Flags),
        };
        let no = (no, nodes.len() + 2 * sides[0].leaves());
        nodes.push(PolicyNode::Split {
            column: column.clone(),
            question,
            yes: nodes.len() + 1,
            no: no.1,
            share,
        });
        self.write(&sides[0], problem, &yes, total, nodes);
        self.write(&sides[1], problem, &no.0, total, nodes);
    }
}

fn encode(column: &Column, max_bin: usize) -> (Scale, Axis, Vec<u8>) {
    if let Values::Labels { codes, levels } = &column.values {
        // The rarer levels share the code before that of missing values.
        let common = column.commonest_levels(max_bin);
        let (count, mut recoded) = (common.len() as u8, vec![common.len() as u8; levels.len()]);
        common.iter().zip(0..).for_each(|(level, code)| recoded[level.0 as usize] = code);
        let names = common.iter().map(|level| levels[level.0 as usize].clone()).collect();
        let codes = codes
            .iter()
            .map(|&code| recoded.get(code as usize).copied().unwrap_or(count + 1))
            .collect();
        return (
            Scale::Levels(names),
            Axis { thresholds: 0, levels: count, missing: count + 1 },
            codes,
        );
    }
    let values: Vec<f32> = (0..column.len()).map(|row| column.number(row)).collect();
    let (cuts, mut codes) =
        (Cuts::sketch(&values, values.len(), None, max_bin), vec![0; values.len()]);
    cuts.assign(&values, &mut codes);
    let axis = Axis { thresholds: cuts.bins as u8 - 1, levels: 0, missing: cuts.bins as u8 };
    (Scale::Thresholds(cuts.thresholds), axis, codes.into_iter().map(|code| code as u8).collect())
}
