//! Each parser and loader, with sound inputs to mutate. The programs in `fuzz/` use these too.

use sherwood::bandit::{Config, LearnControls, Learner, Run};
use sherwood::base::task::Task;
use sherwood::boost::{TrainOptions, train};
use sherwood::model::Model;
use sherwood::policy::EventLogReader;
use sherwood::sketch::QuantileSketch;
use sherwood::snapshot::{SnapshotWriter, Value};
use sherwood::table::{ReadOptions, TableReader};

use super::{inputs, models};

pub struct Target {
    /// Panics if something is wrong, and otherwise tells whether the input was accepted.
    pub run: fn(&[u8]) -> bool,
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TABLE: Target = Target { run: inputs::table, seeds: || behind(TABLES) };
pub const VW_TEXT: Target = Target { run: inputs::vw_text, seeds: || behind(TEXT_LOGS) };
pub const VW_JSON: Target = Target { run: inputs::vw_json, seeds: || behind(JSON_LOGS) };
pub const CACHE: Target = Target { run: inputs::cache, seeds: caches };
pub const TREE_MODEL: Target = Target { run: models::tree_model, seeds: tree_models };
pub const LEARNER: Target = Target { run: models::learner, seeds: learners };
pub const STORED: Target = Target { run: models::stored, seeds: stored };

/// The bytes that choose the options, and the file.
type Texts<const N: usize> = &'static [([u8; N], &'static str)];

const TABLES: Texts<1> = &[
    (
        [0],
        "a,b,c\r\n1,\"x,\"\"y\",2024-03-05T14:30:15.5+01:00\r\n2.5,NA,\"Tue, Mar 5th, 2024\"\r\n",
    ),
    ([0], "Title\n\na;b;c\nkg;m;\n1.234,5;12%;yes\n(5);5 €;No\n7;1 234;?\n8;1e3;007\n"),
    ([0], "\u{feff}sep=|\na|a|\n25/03/2024 2:30 PM|1234567890123456789|\n05-Mar-24|-|\n"),
    ([0], "1:1 qid:3 1:0.5 7:2\n0:2 qid:3 2:1e-3 # note\n"),
    ([1], "1 3 4\n-1 0 2\n"),
    ([5], "a,b\n20240305,1\n1/2/03,2\n"),
    ([6], "a\tb\n$1,234.5\t1\n-2\t01\n"),
];

const TEXT_LOGS: Texts<2> = &[
    ([0, 16], "1 2 0.5 'tag|a:2 x:0.5 é:red | :3 7\r\n-1 |b y:1e-3\n"),
    ([1, 0], "3 2 | x\n"),
    ([2, 2], "1:2 3 |a x\n"),
    ([3, 129], "1:2:0.5 3 | x:nan\n"),
    ([4, 0], "1 2:3:0.5 | x\n"),
    ([5, 144], "shared |U u\n0:1:0.5 |A a\n|A b\n \n|A a\n0:-1:1 |A b\n"),
];

const JSON_LOGS: Texts<2> = &[
    (
        [0, 20],
        r#"{"_label":{"Label":1,"Weight":2},"_tag":"t","a":{"x":"é","b":[1,{"y":true}]},"_text":"p q"}"#,
    ),
    ([3, 0], r#"{"_label":{"Action":1,"Cost":2,"Probability":0.5},"x":null}"#),
    ([5, 0], r#"{"u":1,"_multi":[{"_label":"0:1:1","A":{"x":1}},{}]}"#),
    (
        [5, 128],
        r#"{"_label_cost":1,"_label_probability":0.5,"_label_Action":1,"_labelIndex":0,"a":[1,2],"c":{"u":"v","_multi":[{"x":1},{"x":2}]},"p":[0.5,0.5],"pdrop":0.5,"_skipLearn":false}"#,
    ),
];

fn behind<const N: usize>(texts: Texts<N>) -> Vec<Vec<u8>> {
    texts.iter().map(|(choice, text)| [choice, text.as_bytes()].concat()).collect()
}

fn caches() -> Vec<Vec<u8>> {
    let cache = |&([kind, flags], text): &([u8; 2], &str)| {
        let options = inputs::parse_options(kind, flags);
        let events = inputs::read_log(text.as_bytes(), 99, &options).unwrap();
        [vec![kind, flags], inputs::cache_of(&events, &options)].concat()
    };
    TEXT_LOGS.iter().map(cache).collect()
}

fn tree_models() -> Vec<Vec<u8>> {
    let row = |n: usize| format!("{},k{},2024-01-{:02},g{}\n", n % 5, n % 3, 1 + n, n % 5 % 3);
    let csv = format!("x,kind,day,grade\n{}", (0..24).map(row).collect::<String>());
    let train = |target: &str| -> Model {
        let mut reader = TableReader::new(ReadOptions::default()).unwrap();
        reader.push(csv.as_bytes()).unwrap();
        let options = serde_json::json!({"target": target, "rounds": 1, "maxDepth": 2});
        let (table, options) = (reader.finish().unwrap(), TrainOptions::fixed(options));
        let (input, options) = (&table.into(), &options);
        Task::new(|pace| async move { train(input, None, options, &pace).await }).finish().unwrap()
    };
    let saved = ["x", "grade"].map(train).into_iter().flat_map(|it| [it.save(), it.save_ubjson()]);
    // Without its checksum, a mutation reaches the code behind it.
    let unchecked = |file: &[u8]| {
        let mut model = Model::load(file).unwrap();
        model.truncate(1).unwrap();
        String::from_utf8(model.save()).unwrap().replace("sherwood_checksum", "note").into_bytes()
    };
    let with_words = unchecked(include_bytes!("../../formats/model-v3/words.json"));
    let with_formulas = unchecked(include_bytes!("../../formats/model-v4/formulas.json"));
    saved.chain([with_words, with_formulas]).collect()
}

fn learners() -> Vec<Vec<u8>> {
    let object = r#"{"bits":6,"explorer":"softmax","lambda":2,"interactions":["UA"]}"#;
    let binning = Config::from_object(&serde_json::json!({ "bits": 6 }), None).unwrap();
    let run = Run::new(Learner::new(binning).unwrap(), LearnControls::default()).unwrap();
    let log: String =
        (1..9).map(|at| format!("shared |U age:{at}\n0:{}:0.5 |A a\n|A b\n\n", at % 2)).collect();
    let mut seeds = vec![object.into(), run.over(log.as_bytes()).unwrap().0];
    for (options, event) in [
        ("--cb_explore_adf -q UA --cover 2 --psi 0.5 --ngram 2 --skips 1", 0),
        ("--cb_explore_adf --squarecb --gamma_scale 10 --interactions 'U:A' --random_seed 3", 0),
        ("--cb_explore_adf --bag 2 --cb_type dr --epsilon=0.1 --l1 1e-4 --l2 0.1", 0),
        ("--cb_explore_adf --regcb --mellowness 0.1 --cb_min_cost 0 --cb_max_cost 1", 0),
        ("--loss_function logistic --link logistic --sgd -l 0.1 --ignore A --progress 2", 1),
        ("--cb_explore 3 --first 2", 2),
        ("--csoaa 3 --hash all", 3),
    ] {
        let options = format!("{options} -b 6");
        let learner = Learner::new(Config::parse(&options).unwrap()).unwrap();
        let run = Run::new(learner, LearnControls::default()).unwrap();
        let ours = run.over(models::EVENTS[event].as_bytes()).unwrap().0;
        seeds.extend([options.into(), Learner::load(&ours).unwrap().save_for_vw().unwrap(), ours]);
    }
    seeds
}

fn stored() -> Vec<Vec<u8>> {
    let sketch = |count: u32| {
        let mut sketch = QuantileSketch::new(0.3).unwrap();
        sketch.add(&(0..count).map(|n| f64::from(n * 7 % 31)).collect::<Vec<_>>(), None).unwrap();
        sketch.save()
    };
    let tree = include_bytes!("../../formats/policy-v1/tree.bin");
    let boosted = include_bytes!("../../formats/policy-v1/boosted.bin");
    vec![sketch(3), sketch(5000), tree.to_vec(), boosted.to_vec(), workspace()]
}

fn workspace() -> Vec<u8> {
    let mut table = TableReader::new(ReadOptions::default()).unwrap();
    table.push(b"day,word,n\n2024-01-02,a,1\n2024-03-04,b,\n2024-03-04,,3.50\n").unwrap();
    let mut events = EventLogReader::new(Default::default());
    events.push("shared |u x\n0:1:0.5 |a p\n|a q\n\n".repeat(3).as_bytes()).unwrap();
    let log = Task::new(|pace| events.finish(pace)).finish().unwrap();
    let values = [Value::Table(table.finish().unwrap().into()), Value::Log(log.into())];
    SnapshotWriter::new(&values, "names".into()).flatten().collect()
}
