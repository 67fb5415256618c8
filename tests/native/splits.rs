//! Which rows may be on opposite sides.

use std::collections::BTreeSet;

use proptest::prelude::*;
use sherwood::boost::validation::{Fold, Keyed, Strata, Structure, UNRANKED, deal, names};

use crate::support::{Random, seeded};

fn keyed(rows: usize, count: usize, random: &mut Random) -> Keyed {
    Keyed { column: "c".to_owned(), keys: (0..rows).map(|_| random.below(count) as u32).collect() }
}

fn keys_of(keyed: &Keyed, rows: &[u32]) -> BTreeSet<u32> {
    rows.iter().map(|&row| keyed.keys[row as usize]).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_fold_parts_a_group_or_trains_on_a_later_time(seed: u64, rows in 2..400usize, groupings in 0..3usize, has_time: bool) {
        let mut random = Random(seed);
        let mut draw = || {
            let count = 1 + random.below(rows);
            keyed(rows, count, &mut random)
        };
        let (groups, mut time) = ((0..groupings).map(|_| draw()).collect(), has_time.then(&mut draw));
        time.iter_mut().for_each(|time| time.keys[0] = UNRANKED);
        let structure = Structure { groups, time, ..Structure::default() };
        let labels: Vec<f32> = (0..rows).map(|_| random.below(3) as f32).collect();
        let strata = Strata { labels: &labels, classes: Some(3), seed: 1 };
        let folds: Vec<Fold> = structure.folds(strata, 4, 1).iter().collect();

        let mut scored: Vec<u32> = folds.iter().flat_map(|fold| fold.test.clone()).collect();
        scored.sort_unstable();
        assert!(scored.is_sorted_by(|a, b| a < b));
        if !has_time && groupings < 2 && !folds.is_empty() {
            assert_eq!(scored.len(), rows);
        }
        for Fold { train, test } in folds.into_iter().chain(structure.holdout(strata, 0.3).iter()) {
            assert!(train.iter().all(|row| !test.contains(row)));
            assert!(structure.groups.iter().all(|it| keys_of(it, &train).is_disjoint(&keys_of(it, &test))));
            if let Some(time) = &structure.time {
                let latest = keys_of(time, &train).into_iter().rfind(|&it| it != UNRANKED);
                assert!(latest < keys_of(time, &test).first().copied() && !test.contains(&0));
            }
        }
    }
}

#[test]
fn groups_of_a_rare_class_are_spread_over_the_folds() {
    let groups: Vec<u32> = (0..1000).map(|row| row / 10).collect();
    let labels: Vec<f32> = groups.iter().map(|&group| f32::from(group < 5)).collect();
    for seed in 0..10 {
        let fold_of = deal(&labels, true, Some(&groups), 5, seed);
        assert_eq!(BTreeSet::from_iter(&fold_of[..50]).len(), 5);
        assert!((0..5).all(|fold| fold_of.iter().filter(|&&it| it == fold).count() == 200));
    }
}

/// scikit-learn's `TimeSeriesSplit(3)` gives these for 12 rows.
#[test]
fn forward_folds_are_those_of_a_time_series_split() {
    let time = Some(Keyed { column: "t".to_owned(), keys: (0..12).collect() });
    let structure = Structure { time, ..Structure::default() };
    let strata = Strata { labels: &[0.0; 12], classes: None, seed: 0 };
    let folds: Vec<_> =
        structure.folds(strata, 3, 1).iter().map(|it| (it.train.len(), it.test)).collect();
    assert_eq!(folds, [(3, vec![3, 4, 5]), (6, vec![6, 7, 8]), (9, vec![9, 10, 11])]);
}

#[test]
fn names_are_read_by_their_words() {
    let entities = ["customer", "customer_id", "PatientID", "userid", "Store No", "nr"];
    assert!(entities.into_iter().all(names::suggests_entity));
    let others = ["customer_age", "country_id", "paid", "price_index", "width"];
    assert!(!others.into_iter().any(names::suggests_entity));
    assert!(["day", "saleYear", "week_no"].into_iter().all(names::suggests_time));
    assert!(!["hours_per_week", "birth_year", "Year_Built"].into_iter().any(names::suggests_time));
    assert_eq!(["company_id", "c3"].map(names::plural_noun), ["companies", "values of \"c3\""]);
}
