//! A CRC-32 of all that a document says, however its numbers and spaces are spelt.

use super::schema::Document;
use super::write::{XGBOOST_VERSION, to_json};
use crate::base::checksum::crc32;
use crate::model::take_string;

const KEY: &str = "sherwood_checksum";

impl Document {
    pub fn add_checksum(&mut self) {
        let sum = self.checksum();
        self.learner.attributes.insert(KEY.to_owned(), sum);
    }

    /// Takes the checksum out, and says whether the document has changed since Sherwood wrote it.
    ///
    /// XGBoost keeps the attribute when it saves a model that it has changed. But it then writes its
    /// own release, and from 3.1 on a list for `base_score`, which we never do.
    pub fn take_checksum_mismatch(&mut self) -> bool {
        let Some(stated) = take_string(&mut self.learner.attributes, KEY) else { return false };
        let base_score = self.learner.learner_model_param.get("base_score");
        let is_ours =
            self.version == XGBOOST_VERSION && !base_score.is_some_and(|it| it.starts_with('['));
        is_ours && stated != self.checksum()
    }

    fn checksum(&mut self) -> String {
        let mut trees = std::mem::take(&mut self.learner.gradient_booster.model.trees);
        let mut sum = crc32(0, to_json(self).as_bytes());
        for tree in &mut trees {
            // JavaScript and databases write -0 as 0.
            let floats = [&mut tree.base_weights, &mut tree.split_conditions];
            let others = [&mut tree.loss_changes, &mut tree.sum_hessian];
            floats.into_iter().chain(others).flatten().for_each(|value| *value += 0.0);
            sum = crc32(sum, &postcard::to_allocvec(tree).expect("a tree has a postcard form"));
        }
        self.learner.gradient_booster.model.trees = trees;
        format!("{sum:08x}")
    }
}
