//! Bandits and linear learners. Agreement with the real VW is tested through the package.

use proptest::prelude::*;
use serde_json::json;
use sherwood::bandit::{Config, LearnControls, Learner, Run, Session, StreamedRun};
use sherwood::vw::{Event, ExampleOptions, ParsedExample, WarningCounter, parse_event};
use sherwood::{Code, Result};

use crate::support::{Random, seeded};

const EXPLORERS: [&str; 12] = [
    "",
    "--cb_type dr",
    "--first 3 --cb_type ips",
    "--softmax --lambda 1e6",
    "--softmax --cb_sample --l1 1e-4 --l2 0.5",
    "--bag 3 --cb_type dr",
    "--cover 3",
    "--cover 2 --nounif --epsilon 0",
    "--squarecb --gamma_scale 1e30",
    "--squarecb --sgd",
    "--regcb",
    "--regcbopt",
];

fn learner(options: &str) -> Learner {
    Learner::new(Config::parse(options).unwrap()).unwrap()
}

fn process(learner: &mut Learner, text: &str, learns: bool) -> Result<Vec<f32>> {
    let mut event = Event::default();
    parse_event(text, &learner.event_options(false), &mut event, &mut WarningCounter::default())?;
    learner.process(&event, learns)?;
    Ok(learner.prediction())
}

/// With `is_wild`, its numbers run to the ends of what a float holds.
fn simulated_event(random: &mut Random, is_wild: bool) -> String {
    let actions = 1 + random.below(4);
    let chosen = random.below(actions);
    let mut number = || {
        let size =
            if is_wild { random.pick(&[1e-30, 1e-8, 1.0, 1.0, 1.0, 1e8, 1e30]) } else { 1.0 };
        (random.uniform() - 0.3) * size
    };
    let mut text = format!("shared |U x:{:e} u{chosen}\n", number());
    for action in 0..actions {
        let label = format!("0:{:e}:{:e} ", number(), number().abs().min(1.0));
        text += &format!(
            "{}|A a{action} y:{:e}\n",
            if action == chosen { &label } else { "" },
            number()
        );
    }
    text
}

fn simulated_log(events: usize) -> String {
    let mut random = Random(1);
    (0..events).map(|_| simulated_event(&mut random, false) + "\n").collect()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_bandit_that_bins_stays_valid_whatever_the_numbers(seed: u64) {
        for explorer in ["squarecb", "softmax", "epsilon", "bag"] {
            let options = json!({ "bits": 8, "explorer": explorer, "halfLife": (seed % 2 == 0).then_some(10) });
            let (mut bandit, mut random) = (Learner::from_options(&options, None, None).unwrap(), Random(seed));
            for _ in 0..400 {
                let text = simulated_event(&mut random, true);
                let probabilities = process(&mut bandit, &text, true).unwrap();
                let sum: f32 = probabilities.iter().sum();
                assert!((sum - 1.0).abs() < 1e-5 && probabilities.iter().all(|&p| p >= 0.0), "{explorer}: {probabilities:?}");
            }
            assert_eq!(Learner::load(&bandit.save()).unwrap().save(), bandit.save());
        }
    }

    #[test]
    fn probabilities_are_valid_whatever_the_numbers(seed: u64) {
        for explorer in EXPLORERS {
            let (mut bandit, mut random) = (learner(&format!("--cb_explore_adf -q UA -b 8 {explorer}")), Random(seed));
            for _ in 0..60 {
                let text = simulated_event(&mut random, true);
                match process(&mut bandit, &text, true) {
                    Ok(probabilities) => {
                        let sum: f32 = probabilities.iter().sum();
                        let is_valid = (sum - 1.0).abs() < 1e-5 && probabilities.iter().all(|&p| p >= 0.0);
                        assert!(is_valid, "{explorer}: {probabilities:?} for {text}");
                    }
                    Err(error) => assert_eq!(error.code, Code::BadValue, "{error}"),
                }
            }
            assert!(Learner::load(&bandit.save()).is_ok() && Learner::load(&bandit.save_for_vw().unwrap()).is_ok(), "{explorer}");
        }
    }

    #[test]
    fn a_reloaded_bandit_goes_on_bit_for_bit(seed: u64) {
        for explorer in EXPLORERS {
            let options = format!("--cb_explore_adf -q U: -b 8 --initial_t 2 --random_seed 3 {explorer}");
            let (mut steady, mut reloaded, mut random) = (learner(&options), learner(&options), Random(seed));
            for _ in 0..25 {
                let text = simulated_event(&mut random, false);
                let [a, b] = [&mut steady, &mut reloaded].map(|bandit| {
                    process(bandit, &text, true).unwrap()
                });
                assert_eq!(a, b, "{explorer}");
                reloaded = Learner::load(&reloaded.save()).unwrap();
            }
            assert_eq!(steady.save(), reloaded.save());
        }
    }
}

#[test]
fn the_first_updates_are_vws() {
    let mut model = learner("");
    let predictions =
        ["1 |a x", "0 2 |a y:2", "|a x y"].map(|text| process(&mut model, text, true).unwrap()[0]);
    assert_eq!(format!("{predictions:.6?}"), "[0.000000, 0.253466, 0.359569]");

    let mut bandit = learner("--cb_explore_adf --softmax -q UA");
    let events = ["0:-1:0.5 |A a\n|A b", "|A a\n0:1:0.25 |A b:2", "|A a\n|A b"];
    let first =
        events.map(|text| process(&mut bandit, &format!("shared |U u\n{text}"), true).unwrap()[0]);
    assert_eq!(format!("{first:.6?}"), "[0.500000, 0.578364, 0.631478]");
}

#[test]
fn a_cost_with_no_probability_teaches_nothing_and_spoils_nothing() {
    let mut bandit = learner("--cb_explore_adf --softmax");
    let untouched = bandit.save();
    for label in ["0:1:0", "0:1"] {
        process(&mut bandit, &format!("{label} |A a\n|A b"), true).unwrap();
    }
    assert_eq!(bandit.save(), untouched);
}

#[test]
fn the_corrected_squarecb_does_not_weigh_the_last_action_by_its_probability() {
    let learned = |mut bandit: Learner, probability: f32| {
        process(&mut bandit, &format!("|A a\n0:1:{probability} |A b"), true).unwrap();
        bandit.top_weights(5)
    };
    let corrected = || Learner::from_options(&json!({}), None, None).unwrap();
    assert_eq!(learned(corrected(), 0.1), learned(corrected(), 1.0));
    let as_vw = || learner("--cb_explore_adf --squarecb");
    assert_ne!(learned(as_vw(), 0.1), learned(as_vw(), 1.0));
}

#[test]
fn a_run_does_not_depend_on_the_thread_count() {
    let log = simulated_log(8000);
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let options = LearnControls {
            predictions: true,
            names: true,
            cache: true,
            ..LearnControls::default()
        };
        let run = Run::new(learner("--cb_explore_adf -q UA --bag 2 --passes 2"), options).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (model, summary) = pool.install(|| run.over(log.as_bytes())).unwrap();
        (model, serde_json::to_string(&summary).unwrap(), summary.cache)
    });
    assert!(one == two && one == five);
}

#[test]
fn damaged_files_are_refused_or_usable() {
    let run = Run::new(
        learner("--cb_explore_adf -q UA --cover 2 -b 8 --ngram 2"),
        LearnControls::default(),
    )
    .unwrap();
    let ours = run.over(simulated_log(30).as_bytes()).unwrap().0;
    let theirs = Learner::load(&ours).unwrap().save_for_vw().unwrap();
    let mut random = Random(2);
    let mut damage = |bytes: &[u8]| {
        let mut damaged = bytes.to_vec();
        damaged[random.below(bytes.len())] ^= 1 + random.below(255) as u8;
        damaged
    };
    for length in 0..ours.len() {
        assert_eq!(Learner::load(&ours[..length]).err().unwrap().code, Code::BadModel);
        assert_eq!(Learner::load(&damage(&ours)).err().unwrap().code, Code::BadModel);
    }
    // VW's file has no count of records, so a cut between two of them cannot be seen.
    let accepted = (0..theirs.len()).filter(|&length| Learner::load(&theirs[..length]).is_ok());
    assert!(accepted.into_iter().all(|length| (theirs.len() - length).is_multiple_of(16)));
    for _ in 0..3000 {
        if let Ok(mut bandit) = Learner::load(&damage(&theirs)) {
            let sum: f32 = process(&mut bandit, "shared |U x\n0:1:0.5 |A a0\n|A a1", true)
                .unwrap()
                .iter()
                .sum();
            assert!((sum - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn bad_options_are_refused_by_name() {
    let cases = [
        (json!("--cb_explore_adf --rnd 3"), Code::UnknownParameter, "\"--rnd\""),
        (json!("--cb_explore_adf --epsilom 0.1"), Code::UnknownParameter, "--epsilon?"),
        (json!("-d train.txt"), Code::UnknownParameter, "source"),
        (json!("-q UserAction"), Code::BadParameter, "first letters"),
        (json!("--cb_explore_adf --epsilon 5"), Code::BadParameter, "from 0 to 1"),
        (json!("--cb_explore_adf --bag --softmax"), Code::BadParameter, "needs a value"),
        (json!("--cb_explore_adf --bag 2 --softmax"), Code::BadParameter, "two explorers"),
        (json!("--cb_adf --softmax"), Code::BadParameter, "--cb_explore_adf"),
        (json!("--cb_explore_adf --squarecb --cb_type dr"), Code::BadParameter, "mtr"),
        (json!("--csoaa 3 --cb_adf"), Code::BadParameter, "more than one"),
        (json!("--loss_function hinge"), Code::BadParameter, "\"hinge\""),
        (json!("-b 32"), Code::TooLarge, "68 GB"),
        (json!({"learning_rate": 1}), Code::UnknownParameter, "\"learningRate\""),
        (json!({"epsilon": "lots"}), Code::BadParameter, "epsilon must"),
        (json!({"explorer": "ucb"}), Code::BadParameter, "squarecb"),
        (json!({"explorer": "bag", "lambda": 2}), Code::BadParameter, "lambda"),
        (json!({"interactions": "UA"}), Code::BadParameter, "array"),
    ];
    for (options, code, mention) in cases {
        let error = Learner::from_options(&options, None, None).err().unwrap();
        assert!(error.code == code && error.message.contains(mention), "{options}: {error:?}");
    }
}

#[test]
fn options_are_printed_in_the_order_that_saved_files_hold() {
    let cases = [
        (json!("-l 0.50 --cb_adf -qUA --quiet"), "--learning_rate 0.50 --cb_adf --quadratic UA"),
        (json!({}), "--cb_explore_adf --squarecb --chain_hash --hash all"),
        (
            json!({"explorer": "cover", "policies": 4, "l2": 1e-7, "bits": 8}),
            "--cb_explore_adf --psi 0.1 --cover 4 --chain_hash --hash all --bit_precision 8 --l2 1e-7",
        ),
        (
            json!({"actions": 3, "maxCost": 2, "minCost": 0.5}),
            "--cb_explore 3 --regcb --mellowness 0.001 --chain_hash --hash all --cb_min_cost 0.5 \
             --cb_max_cost 2",
        ),
    ];
    for (options, expected) in cases {
        let learner = Learner::from_options(&options, None, None).unwrap();
        assert_eq!(learner.config().vw_string(), expected);
    }
}

#[test]
fn a_packed_example_teaches_what_its_text_with_its_new_label_does() {
    let [mut packed, mut plain] =
        [(); 2].map(|()| Session::new(learner("--cb_explore_adf -q UA --hash_seed 7")));
    let mut example =
        ParsedExample::parse("shared |U u\n|A a\n|A b", &ExampleOptions::default()).unwrap();
    example.set_label(2, "0:-1:0.5", None).unwrap();
    packed.read_packed(&example.pack()).unwrap();
    plain.read("shared |U u\n|A a\n0:-1:0.5 |A b", false, false).unwrap();
    assert_eq!(packed.process(true), plain.process(true));
    assert_eq!(packed.learner.save(), plain.learner.save());
    assert!(!packed.learner.top_weights(1).is_empty());

    let simple = ParsedExample::parse("1 | x", &ExampleOptions::default()).unwrap().pack();
    assert_eq!(packed.read_packed(&simple).unwrap_err().code, Code::WrongFormat);
    assert_eq!(packed.read_packed(&simple[..3]).unwrap_err().code, Code::BadParameter);
}

#[test]
fn a_streamed_run_does_not_depend_on_its_pieces() {
    let log = simulated_log(1500);
    let [small, whole] = [1000, log.len()].map(|size| {
        let mut run = StreamedRun::new(json!({"bits": 8}), LearnControls::default(), None);
        log.as_bytes().chunks(size).for_each(|piece| drop(run.push(piece).unwrap()));
        sherwood::base::task::Task::new(|pace| run.finish(pace)).finish().unwrap().0
    });
    assert_eq!(small, whole);
}

#[test]
fn an_event_that_explodes_is_refused() {
    let words: String = (0..400).map(|word| format!(" w{word}")).collect();
    for options in ["--interactions aaaaaaaa", "--ngram 16 --skips 60"] {
        assert_eq!(
            process(&mut learner(options), &format!("1 |a{words}"), true).unwrap_err().code,
            Code::TooLarge
        );
    }
}
