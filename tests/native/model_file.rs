//! Saving and loading, and files that are damaged or of a kind that we cannot score.

use serde_json::{Value, json};
use sherwood::Code;
use sherwood::boost::{Model, Predictor};
use sherwood::table::Cell;

use crate::support::{Random, aimed_at, simulated, train};

fn trained(target: &str) -> Model {
    train(&simulated(300, 1), aimed_at(target, json!({"rounds": 2, "maxDepth": 4}))).unwrap().0
}

#[test]
fn a_model_comes_back_whole() {
    for target in ["amount", "flag", "grade"] {
        let model = trained(target);
        assert_eq!(Model::load(&model.save()).unwrap(), model);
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
        (
            format!("{tree}/tree_param/size_leaf_vector"),
            json!("3"),
            Code::UnsupportedModel,
            "vector",
        ),
        ("/gradient_booster/model/tree_info/0".into(), json!(3), Code::BadModel, "tree_info"),
        ("/gradient_booster/name".into(), json!("dart"), Code::UnsupportedModel, "dart"),
        ("/objective/name".into(), json!("count:poisson"), Code::UnsupportedModel, "count:poisson"),
        ("/learner_model_param/base_score".into(), json!("[1,2]"), Code::BadModel, "base_score"),
        (
            "/attributes/sherwood".into(),
            json!("{\"version\":2}"),
            Code::UnsupportedModel,
            "version 2",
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
    let (bytes, mut random) = (trained("grade").save(), Random(2));
    let mut loaded = 0;
    for _ in 0..4000 {
        assert!(Model::load(&bytes[..random.below(bytes.len())]).is_err());
        let mut damaged = bytes.clone();
        for _ in 0..=random.below(3) {
            damaged[random.below(bytes.len())] = random.pick(b"0123456789-e,\"]");
        }
        if let Ok(model) = Model::load(&damaged) {
            let row = [Cell::Number(0.5), Cell::Missing, Cell::Text("k2")];
            assert_eq!(Predictor::new(&model).row(row).unwrap().len(), 3);
            assert!((0..model.trees.len()).all(|tree| model.describe_tree(tree).is_some()));
            assert_eq!(Model::load(&model.save()).unwrap().trees, model.trees);
            loaded += 1;
        }
    }
    assert!(loaded > 100);
}
