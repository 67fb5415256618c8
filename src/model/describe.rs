//! A tree in the user's terms: column and category names, not indices.

use serde::Serialize;
use tsify::Tsify;

use super::{DatePart, Encoding, Model};
use crate::base::string_enum::string_enum;
use crate::table::widen;
use crate::tree::{Node, Rule};

/// One of a model's trees as plain data, from `model.tree(index)`.
#[derive(Debug, Serialize, Tsify)]
#[tsify(rename = "Tree")]
pub struct TreeView {
    /// Its position among all the model's trees, from 0.
    pub index: usize,
    /// The boosting round, from 0.
    pub round: usize,
    /// The margin that it adds to: with three classes or more, an index into `model.classes`.
    pub output: usize,
    /// The root is first.
    pub nodes: Vec<TreeNode>,
}

string_enum! {
    /// One of a split's two children.
    pub enum Side {
        Left = "left",
        Right = "right",
    }
}

/// A leaf or a split. Its `kind` tells which.
#[derive(Debug, Serialize, Tsify)]
#[serde(untagged)]
pub enum TreeNode {
    Leaf(Leaf),
    Number(NumberSplit),
    Category(CategorySplit),
}

/// What every node has.
#[derive(Debug, Serialize, Tsify)]
pub struct NodeBase {
    /// The node's index in `tree.nodes`.
    pub id: usize,
    /// The root's is 0.
    pub depth: usize,
    /// What the tree adds to the margin at a leaf; at a split, the leaves' mean by cover.
    pub value: f64,
    /// The sum of its rows' hessians.
    pub cover: f64,
    /// How many of the rows that the tree learned from reach it. Absent if XGBoost grew the tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u32>,
}

/// A node with no children, which adds its `value` to the margin.
#[derive(Debug, Serialize, Tsify)]
pub struct Leaf {
    #[tsify(type = "'leaf'")]
    pub kind: &'static str,
    #[serde(flatten)]
    pub node: NodeBase,
}

/// What every split has.
#[derive(Debug, Serialize, Tsify)]
pub struct SplitBase {
    #[serde(flatten)]
    pub node: NodeBase,
    /// The column's name, or for a derived feature, its formula.
    pub column: String,
    /// Where a missing value goes.
    pub missing: Side,
    /// How much the split improved the training objective, as XGBoost measures it.
    pub gain: f64,
    /// The left child's index in `tree.nodes`.
    pub left: usize,
    /// The right child's index in `tree.nodes`.
    pub right: usize,
}

/// Values below the threshold go left. Both are compared as 32-bit floats.
#[derive(Debug, Serialize, Tsify)]
pub struct NumberSplit {
    #[tsify(type = "'number'")]
    pub kind: &'static str,
    #[serde(flatten)]
    pub split: SplitBase,
    pub threshold: f64,
    /// In a column of dates, the part that is compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<DatePart>,
    /// In a column of text, the output whose score of the words is compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<usize>,
    /// For a derived feature, the two columns that it is made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operands: Option<[String; 2]>,
}

/// The listed categories go right, and the column's others go left.
#[derive(Debug, Serialize, Tsify)]
pub struct CategorySplit {
    #[tsify(type = "'category'")]
    pub kind: &'static str,
    #[serde(flatten)]
    pub split: SplitBase,
    pub categories: Vec<String>,
    /// Where a category that training never saw goes, in a column that does not send it with gaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseen: Option<Side>,
}

impl Model {
    pub fn describe_tree(&self, index: usize) -> Option<TreeView> {
        let tree = self.trees.get(index)?;
        let (depths, values) = (tree.depths(), tree.expected_values());
        let side = |goes_left| if goes_left { Side::Left } else { Side::Right };
        let describe = |(id, Node { cover, rows, branch, .. }): (usize, &Node)| {
            let (depth, value) = (depths[id], widen(values[id] as f32));
            let node = NodeBase { id, depth, value, cover: widen(*cover), rows: *rows };
            let Some(branch) = branch else { return TreeNode::Leaf(Leaf { kind: "leaf", node }) };
            let feature = &self.features[branch.feature];
            let split = SplitBase {
                node,
                column: feature.name.clone(),
                missing: side(branch.missing_left),
                gain: widen(branch.gain),
                left: branch.left,
                right: branch.left + 1,
            };
            match &branch.rule {
                Rule::Below(threshold) => {
                    let (threshold, part) = (feature.number_at(*threshold), feature.part());
                    let score = match feature.encoding {
                        Encoding::Words(score, _) => Some(score),
                        _ => None,
                    };
                    let operands = feature
                        .derived()
                        .map(|it| it.operands().map(|at| self.features[at].name.clone()));
                    TreeNode::Number(NumberSplit {
                        kind: "number",
                        split,
                        threshold,
                        part,
                        score,
                        operands,
                    })
                }
                Rule::Among(codes) => {
                    let known = codes.iter().filter(|&&code| Some(code) != feature.unseen_code());
                    let categories = known.map(|&code| feature.level(code)).collect();
                    let unseen =
                        feature.unseen_code().map(|code| side(branch.goes_left(code as f32)));
                    TreeNode::Category(CategorySplit {
                        kind: "category",
                        split,
                        categories,
                        unseen,
                    })
                }
            }
        };
        let (round, output) =
            (self.round_ends.partition_point(|&end| end <= index), self.tree_outputs[index]);
        Some(TreeView {
            index,
            round,
            output,
            nodes: tree.nodes.iter().enumerate().map(describe).collect(),
        })
    }
}
