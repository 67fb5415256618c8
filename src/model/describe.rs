//! A tree in the user's terms: column and category names, not indices.

use serde::Serialize;

use super::{DatePart, Model};
use crate::table::widen;
use crate::tree::Rule;

#[derive(Debug, Serialize)]
pub struct TreeView<'a> {
    pub index: usize,
    pub round: usize,
    pub output: usize,
    pub nodes: Vec<NodeView<'a>>,
}

#[derive(Debug, Default, Serialize)]
pub struct NodeView<'a> {
    pub id: usize,
    pub kind: &'static str,
    pub depth: usize,
    pub value: f64,
    pub cover: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<DatePart>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categories: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseen: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<usize>,
}

impl Model {
    pub fn describe_tree(&self, index: usize) -> Option<TreeView<'_>> {
        let tree = self.trees.get(index)?;
        let (depths, values) = (tree.depths(), tree.expected_values());
        let leaf = |(id, node): (usize, &crate::tree::Node)| NodeView {
            id,
            kind: "leaf",
            depth: depths[id],
            value: widen(values[id] as f32),
            cover: widen(node.cover),
            rows: node.rows,
            ..NodeView::default()
        };
        let mut nodes: Vec<NodeView> = tree.nodes.iter().enumerate().map(leaf).collect();
        let side = |goes_left| if goes_left { "left" } else { "right" };
        for (id, branch) in tree.branches() {
            let (view, feature) = (&mut nodes[id], &self.features[branch.feature]);
            match &branch.rule {
                Rule::Below(threshold) => {
                    (view.kind, view.threshold) = ("number", Some(feature.number_at(*threshold)))
                }
                Rule::Among(codes) => {
                    let unseen = feature.unseen_code();
                    view.unseen = unseen.map(|code| side(branch.goes_left(code as f32)));
                    let known = codes.iter().filter(|&&code| Some(code) != unseen);
                    let names = known.map(|&code| feature.level(code));
                    (view.kind, view.categories) = ("category", Some(names.collect()));
                }
            }
            (view.column, view.part) = (Some(feature.name.as_str()), feature.part());
            view.missing = Some(side(branch.missing_left));
            view.gain = Some(widen(branch.gain));
            (view.left, view.right) = (Some(branch.left), Some(branch.left + 1));
        }
        let round = self.round_ends.partition_point(|&end| end <= index);
        let output = self.tree_outputs[index];
        Some(TreeView { index, round, output, nodes })
    }
}
