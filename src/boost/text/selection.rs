//! Whether a column's words tell anything that the other columns do not.

use std::sync::Arc;

use super::corpus::{Corpus, labels_of};
use super::scores::{FOLDS, FoldModels, fit_folds};
use crate::base::compact::SortShort;
use crate::base::error::{Result, Warning, WarningCode, quote};
use crate::boost::dataset::{Dataset, Source};
use crate::boost::learner::Learner;
use crate::boost::linear::tabulate;
use crate::boost::progress::FitKind;
use crate::boost::validation::{LeakTest, Structure, Survey, deal, pick};

const SAMPLE_ROWS: usize = 10_000;

/// Within so many groups or more, a word that few of them use is as personal as a rare one.
const MIN_AUTHORS: usize = 100;

/// In standard errors, what words must gain on texts that were not seen.
const MIN_EVIDENCE: f64 = 1.5;

/// Adds the columns of text that help to the survey's, and gives words to the categories that they help.
/// `prose` are places among its profiles.
pub async fn try_texts(learner: Learner<'_>, survey: &mut Survey, prose: Vec<usize>) -> Result<()> {
    let Learner { problem, tracker, pace, .. } = learner;
    let (options, mut candidates) = (&problem.options, Vec::new());
    for profile in prose.into_iter().map(|at| &survey.profiles[at]) {
        let column = problem.input.whole_column(profile.position);
        let groups = survey.structure.groups.iter().filter(|it| it.column != profile.name);
        let authors = groups.filter(|it| it.count() >= MIN_AUTHORS).map(|it| &it.keys[..]).next();
        let corpus =
            Corpus::new(&column, &problem.rows, authors, problem.target.outputs(), pace).await;
        candidates.extend(corpus.map(|it| (profile.position, profile.name.clone(), it)));
    }

    let (others, last) = (survey.columns.clone(), candidates.len());
    for (number, (position, name, corpus)) in (1..).zip(candidates) {
        // These fits come before the plan, so each takes a small share of what is left.
        tracker.expect(40.0 * FitKind::Words.work(problem.rows.len()));
        let columns: Vec<Source> =
            others.iter().filter(|it| it.position != position).cloned().collect();
        let learner = Learner { columns: &columns, ..learner };
        let (evidence, is_leak) = try_words(learner, position, &corpus).await?;
        let is_needed = options.keeps(&name) || (survey.columns.is_empty() && number == last);
        let is_left_out = columns.len() == others.len();
        if evidence > MIN_EVIDENCE + if is_left_out { 0.0 } else { 0.5 }
            || (is_needed && is_left_out)
        {
            survey.add_words(position, &name, Arc::new(corpus), is_leak);
        } else if let Some(warning) =
            survey.warnings.iter_mut().find(|it| is_left_out && it.column.as_ref() == Some(&name))
        {
            let message = format!(
                "Column {} is left out, as its words did not help on held-out rows.",
                quote(&name)
            );
            let advice = format!("To use them all the same, set keep: [{}].", quote(&name));
            *warning = Warning::new(WarningCode::TextColumn, message)
                .advising("keep", &advice)
                .in_column(&name);
        }
    }
    survey.columns.sort_short_by_key(|it| it.position);
    Ok(())
}

/// What the words gain on texts that their model has not seen, in standard errors, and whether they
/// give the target away.
async fn try_words(learner: Learner<'_>, position: usize, corpus: &Corpus) -> Result<(f64, bool)> {
    let problem = learner.problem;
    let mut sample = problem.all_positions();
    let share = SAMPLE_ROWS as f64 / sample.len() as f64;
    Structure::default().thin(&mut sample, share, problem.seed());
    let mut data = Dataset::new(problem, learner.columns, problem.examples(&sample), None)?;
    let column = problem.input.whole_column(position);
    let (codes, levels) = labels_of(&column);
    let codes = pick(codes, &pick(&problem.rows, &sample));
    // Each gap is a text of its own.
    let text_of = |(row, &code): (u32, &u32)| {
        if corpus.is_gap(code) { levels.len() as u32 + row } else { code }
    };
    let texts: Vec<u32> = (0..).zip(&codes).map(text_of).collect();
    let mut by_text = vec![(0.0, 0.0); levels.len() + sample.len()];
    texts.iter().for_each(|&text| by_text[text as usize].1 += 1.0);
    // A label's rows all stand or fall by the same words, so a common one counts little more than once.
    let weight = |(row, &text): (usize, &u32)| {
        data.labels.weight(row) * 3.0 / (by_text[text as usize].1 + 2.0)
    };
    data.labels.weights = Some(texts.iter().enumerate().map(weight).collect());
    let labels = &data.labels.values;
    let fold_of =
        deal(labels, problem.class_count().is_some(), Some(&texts), FOLDS, problem.seed());

    let (others, block) =
        (tabulate(&data, |_| true, learner.pace).await?.1, corpus.block(codes.iter().copied()));
    let without = fit_folds(learner, &data, others.clone(), &fold_of).await;
    let with = fit_folds(learner, &data, [vec![block], others].concat(), &fold_of).await;
    let scores = with.leading_scores(&fold_of);
    let association = LeakTest::new(labels, problem.class_count()).association(|row| scores[row]);

    // By the trapezoid rule, a row's loss falls by its mean slope times how far its margin moves.
    let [before, after] = [without, with].map(|it| it.out_of_fold(&fold_of));
    for ((from, slope), (to, next_slope)) in
        before.iter().zip(&after).map(|(a, b)| ((&a.0, &a.1), (&b.0, &b.1)))
    {
        for (row, &text) in texts.iter().enumerate() {
            by_text[text as usize].0 +=
                f64::from(from[row] - to[row]) * f64::from(slope[row] + next_slope[row]);
        }
    }
    let gains = || by_text.iter().filter(|it| it.1 > 0.0).map(|it| it.0);
    let (count, sum) = (gains().count() as f64, gains().sum::<f64>());
    let spread = gains().map(|it| (it - sum / count) * (it - sum / count)).sum::<f64>().sqrt();
    Ok((sum / spread, association.is_some_and(LeakTest::is_leak)))
}

impl FoldModels {
    /// For each output, each row's margin and slope under the model that did not see it.
    fn out_of_fold(mut self, fold_of: &[usize]) -> Vec<(Vec<f32>, Vec<f32>)> {
        self.solvers.iter_mut().zip(&self.weights).for_each(|(it, weights)| it.judge(weights));
        let of_output = |output: usize| {
            let of_row = |(row, &fold): (usize, &usize)| {
                let solver = &self.solvers[fold];
                (solver.margins.outputs[output][row], solver.slopes[output][row])
            };
            fold_of.iter().enumerate().map(of_row).unzip()
        };
        (0..self.solvers[0].slopes.len()).map(of_output).collect()
    }

    /// What the first block alone says of each row that it did not see: a score, or the likeliest class.
    fn leading_scores(&self, fold_of: &[usize]) -> Vec<f64> {
        let (design, mut best) = (&self.solvers[0].design, vec![(f32::MIN, 0.0); fold_of.len()]);
        for (fold, weights) in self.weights.iter().enumerate() {
            for (output, own) in weights.chunks(design.len()).enumerate() {
                let mut scores = vec![0.0; fold_of.len()];
                design.blocks[1].add(&design.blocks[1].table(&own[design.span(1)]), 0, &mut scores);
                for (row, score) in
                    scores.into_iter().enumerate().filter(|it| fold_of[it.0] == fold)
                {
                    let key = if own.len() == weights.len() { score.into() } else { output as f64 };
                    best[row] = if score > best[row].0 { (score, key) } else { best[row] };
                }
            }
        }
        best.into_iter().map(|it| it.1).collect()
    }
}
