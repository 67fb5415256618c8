//! Saving and loading, and files that are damaged or of a kind that we cannot score.

use serde_json::{Value, json};
use sherwood::Code;
use sherwood::model::{Model, Predictor};
use sherwood::table::Cell;
use sherwood::tree::{Branch, MAX_DEPTH, Node, Rule, Tree};

use crate::support::{Random, aimed_at, simulated, train};

fn trained(target: &str) -> Model {
    train(&simulated(300, 1), aimed_at(target, json!({"rounds": 2, "maxDepth": 4}))).unwrap().0
}

#[test]
fn a_model_comes_back_whole() {
    for target in ["amount", "flag", "grade"] {
        let model = trained(target);
        assert_eq!(Model::load(&model.save()).unwrap(), model);
        assert_eq!(Model::load(&model.save_ubjson()).unwrap(), model);
    }
}

#[test]
fn what_cannot_be_scored_is_refused_with_the_cause() {
    let document: Value = serde_json::from_slice(&trained("grade").save()).unwrap();
    let tree = "/gradient_booster/model/trees/1";
    let cases = [
        (format!("{tree}/left_children/1"), json!(0), Code::BadModel, "tree 1"),
        (format!("{tree}/right_children/0"), json!(9999), Code::BadModel, "node 0"),
        (format!("{tree}/split_indices/0"), json!(3), Code::BadModel, "no feature"),
        (format!("{tree}/sum_hessian"), json!([1.0]), Code::BadModel, "length"),
        (format!("{tree}/tree_param/size_leaf_vector"), json!("3"), Code::BadModel, "vector"),
        ("/gradient_booster/model/tree_info/0".into(), json!(3), Code::BadModel, "tree_info"),
        ("/gradient_booster/name".into(), json!("gblinear"), Code::UnsupportedModel, "gblinear"),
        ("/gradient_booster/name".into(), json!("dart"), Code::BadModel, "weight_drop"),
        ("/objective/name".into(), json!("reg:custom"), Code::UnsupportedModel, "reg:custom"),
        (
            "/objective/name".into(),
            json!("count:poisson"),
            Code::UnsupportedModel,
            "several classes",
        ),
        (
            "/gradient_booster/model/iteration_indptr/1".into(),
            json!(7),
            Code::BadModel,
            "whole rounds",
        ),
        ("/learner_model_param/base_score".into(), json!("[1,2]"), Code::BadModel, "base_score"),
        (
            "/attributes/sherwood".into(),
            json!("{\"version\":99}"),
            Code::UnsupportedModel,
            "version 99",
        ),
    ];
    for (path, value, code, mention) in cases {
        let mut changed = document.clone();
        *changed["learner"].pointer_mut(&path).unwrap() = value;
        let error = Model::load(changed.to_string().as_bytes()).unwrap_err();
        assert!(error.code == code && error.message.contains(mention), "{path}: {error:?}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_usable() {
    let model = trained("grade");
    damage(&model.save(), b"0123456789-e,\"]N");
    damage(&model.save_ubjson(), b"\0\x01\x02\x7f\xff[{$#LdT");
}

#[test]
fn a_tree_past_the_limit_of_depth_is_refused() {
    let mut model = trained("amount");
    let chain = |depth: usize| {
        let node = |id: usize| {
            let branch = Branch {
                feature: 0,
                rule: Rule::Below(0.5),
                missing_left: true,
                gain: 1.0,
                left: id + 1,
            };
            Node {
                branch: (id.is_multiple_of(2) && id < 2 * depth).then_some(branch),
                value: 1.0,
                cover: 1.0,
                rows: None,
            }
        };
        Tree { nodes: (0..=2 * depth).map(node).collect() }
    };
    model.trees[1] = chain(MAX_DEPTH);
    assert!(Model::load(&model.save()).is_ok());
    model.trees[1] = chain(100_000);
    assert!(Model::load(&model.save()).unwrap_err().message.contains("tree 1 is deeper"));
    for opening in ["{\"a\":", "{L\0\0\0\0\0\0\0\0"] {
        assert_eq!(
            Model::load(opening.repeat(100_000).as_bytes()).unwrap_err().code,
            Code::BadModel
        );
    }
}

fn damage(bytes: &[u8], replacements: &[u8]) {
    let mut random = Random(2);
    let mut loaded = 0;
    // Other programs' files have no checksum to keep damage from the rest of the reader.
    let mut bytes = bytes.to_vec();
    let key = memchr::memmem::find(&bytes, b"sherwood_checksum").unwrap();
    bytes[key] = b'x';
    for _ in 0..4000 {
        assert!(Model::load(&bytes[..random.below(bytes.len())]).is_err());
        let mut damaged = bytes.clone();
        for _ in 0..=random.below(3) {
            damaged[random.below(bytes.len())] = random.pick(replacements);
        }
        if let Ok(model) = Model::load(&damaged) {
            let row = [Cell::Number(0.5), Cell::Missing, Cell::Text("k2")];
            let predictor = Predictor::new(&model);
            if let Ok(values) = predictor.row(&row) {
                assert_eq!((values.len(), predictor.explain(&model, &row).unwrap().len()), (3, 12));
            }
            assert!((0..model.trees.len()).all(|tree| model.describe_tree(tree).is_some()));
            assert_eq!(Model::load(&model.save()).unwrap().trees, model.trees);
            loaded += 1;
        }
    }
    assert!(loaded > 100);
}
