//! The search for policy trees against brute force, and policies' files.

use std::sync::Arc;

use proptest::prelude::*;
use sherwood::base::task::Task;
use sherwood::policy::find;
use sherwood::policy::search::{Axis, Plan, Problem, Test};
use sherwood::policy::{Candidate, Chooser, Clusters, FindOptions, Policy, log_from_table};
use sherwood::table::Cell;

use crate::support::{Random, read, seeded};

struct Case {
    axes: Vec<Axis>,
    codes: Vec<Vec<u8>>,
    scores: Vec<Vec<f64>>,
    least: usize,
}

impl Case {
    fn new(seed: u64, rows: usize) -> Self {
        let mut random = Random(seed);
        let axis = |_| {
            let count = 1 + random.below(5) as u8;
            let is_category = random.uniform() < 0.4;
            Axis {
                thresholds: if is_category { 0 } else { count - 1 },
                levels: if is_category { count - 1 } else { 0 },
                missing: count,
            }
        };
        let axes: Vec<Axis> = (0..seed % 4).map(axis).collect();
        let (actions, gaps) = (2 + random.below(4), random.below(2));
        let codes = (0..rows)
            .map(|_| {
                axes.iter().map(|it| random.below(usize::from(it.missing) + gaps) as u8).collect()
            })
            .collect();
        let scores = (0..rows)
            .map(|_| (0..actions).map(|_| random.below(19) as f64 - 9.0).collect())
            .collect();
        Self { axes, codes, scores, least: random.pick(&[1, 1, 3, 8]) }
    }

    fn part(&self, rows: &[usize], feature: usize, test: Test) -> [Vec<usize>; 2] {
        let (yes, no) = rows
            .iter()
            .partition(|&&row| test.passes(self.codes[row][feature], &self.axes[feature]));
        [yes, no]
    }

    fn earned(&self, rows: &[usize], action: usize) -> f64 {
        rows.iter().map(|&row| self.scores[row][action]).sum()
    }

    /// Tries every tree.
    fn best(&self, rows: &[usize], depth: usize) -> f64 {
        let mut best = (0..self.scores[0].len())
            .map(|action| self.earned(rows, action))
            .fold(f64::MIN, f64::max);
        for (feature, axis) in self.axes.iter().enumerate().filter(|_| depth > 0) {
            let cuts = (0..axis.thresholds).flat_map(|code| {
                [false, true].map(|with_missing| Test::AtMost { code, with_missing })
            });
            for sides in cuts
                .chain((0..axis.levels).chain([axis.missing]).map(Test::Is))
                .map(|test| self.part(rows, feature, test))
            {
                if sides.iter().all(|side| side.len() >= self.least) {
                    best = best.max(sides.iter().map(|side| self.best(side, depth - 1)).sum());
                }
            }
        }
        best
    }

    fn worth(&self, plan: &Plan, rows: &[usize], depth: usize) -> f64 {
        let Plan::Ask(feature, test, plans) = plan else {
            return self.earned(rows, plan.action(&[], &[]));
        };
        let sides = self.part(rows, *feature, *test);
        assert!(
            depth > 0 && sides.iter().all(|side| side.len() >= self.least) && plans[0] != plans[1]
        );
        plans.iter().zip(&sides).map(|(plan, side)| self.worth(plan, side, depth - 1)).sum()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_search_equals_brute_force_to_depth_2_and_only_gains_after(seed: u64, count in 1..70usize) {
        let (case, rows) = (Case::new(seed, count), Vec::from_iter(0..count));
        let problem = Problem::new(case.axes.clone(), case.codes.concat(), &case.scores.concat(), case.scores[0].len(), case.least);
        let all = rows.clone();
        let plans = Task::new(|pace| async move { Ok(problem.best_by_depth(&all, 4, &pace).await) }).finish().unwrap();
        let worths: Vec<f64> = plans.iter().enumerate().map(|(depth, plan)| case.worth(plan, &rows, depth)).collect();
        assert_eq!(worths[..3], [0, 1, 2].map(|depth| case.best(&rows, depth)));
        assert!(worths.len() == 5 && worths.is_sorted());
    }
}

/// The value is statsmodels 0.15.0's `OLS(y, ones).fit(cov_type='cluster', cov_kwds={'groups': users}).bse`.
#[test]
fn a_cluster_robust_error_equals_that_of_statsmodels() {
    let users: Vec<u32> = (0..500).map(|row| (row * row + 3 * row) % 37).collect();
    let outcomes =
        || users.iter().zip(0..).map(|(user, row)| f64::from(user * 7 % 11 + row * 13 % 5));
    let mean = outcomes().sum::<f64>() / 500.0;
    let error = Clusters::new(&users).variance(outcomes().map(|it| it - mean)).sqrt() / 500.0;
    assert!((error - 0.836_241_919_340_464).abs() < 1e-12, "{error}");
}

#[test]
fn a_damaged_policy_with_a_right_checksum_is_refused_or_usable() {
    let mut random = Random(1);
    let row = |_| {
        let (x, kind, action) = (random.below(9), random.below(3), random.below(2));
        format!("{x},k{kind},{action},{}\n", usize::from(((x > 4) ^ (kind == 1)) == (action == 1)))
    };
    let table = Arc::new(read(&format!("x,kind,a,r\n{}", (0..600).map(row).collect::<String>())));
    let options = sherwood::base::options::Options::from_json(
        r#"{"action": "a", "reward": "r", "probability": "uniform"}"#,
    )
    .unwrap();
    let log = Arc::new(Task::new(|pace| log_from_table(table, options, pace)).finish().unwrap());
    let found = Task::new(|pace| find(log, FindOptions::default(), Candidate::Logged, pace))
        .finish()
        .unwrap();
    let (bytes, mut loaded) = (found.tree.unwrap().save(), 0);
    for _ in 0..5000 {
        let mut damaged = bytes[..bytes.len() - 4].to_vec();
        damaged[random.below(bytes.len() - 4)] = random.pick(&[0, 1, 2, 3, 7, 0x7f, 0xff]);
        assert!(
            damaged == bytes[..damaged.len()]
                || Policy::load(&[&damaged, &bytes[damaged.len()..]].concat()).is_err()
        );
        damaged.extend(crc32fast::hash(&damaged).to_le_bytes());
        if let Ok(policy) = Policy::load(&damaged) {
            let is_tree = policy.nodes().is_some();
            let choice = Chooser::new(policy).choose_for_row(&[Cell::Missing; 2], &[], 0.5);
            assert!(!is_tree || choice.unwrap() < 2);
            loaded += 1;
        }
    }
    assert!(loaded > 1000);
}
