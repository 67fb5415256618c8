//! Loading a model, with what its user knows and its file lacks.

use crate::base::error::{Code, Error, Result, Warning, WarningCode, closest, quote};
use crate::base::options::{Given, bad_parameter, options};
use crate::model::{Encoding, Feature, Model};
use crate::tree::Rule;

#[derive(Clone, Copy, Debug)]
pub enum Rounds {
    All,
    Best,
    First(usize),
}

options! {
    /// For `Model.load`, which can drop a model's later rounds, and add what its file lacks.
    pub struct LoadOptions("Model.load") {
        /// How many rounds to keep. By default XGBoost's own files stop at their `best_iteration`.
        #[tsify(type = "'all' | 'best' | number")]
        rounds: Option<Rounds> = read_rounds,
        /// The names of all its columns, in order, in place of the file's.
        columns: Option<Vec<String>> = Given::columns,
        /// By column, the labels that its codes 0, 1, 2 and so on stand for.
        #[tsify(type = "Record<string, (string | number | boolean)[]>")]
        categories: Vec<(String, Vec<String>)> = |it| it.by_name::<_, Vec<_>>("an object of arrays of labels", read_cells),
        /// The column with what XGBoost got as `base_margin`. The model then needs it in every row.
        offset: Option<String> = Given::column,
        /// The cell or cells that meant missing in training, such as XGBoost's `missing=-999`.
        #[tsify(type = "string | number | (string | number)[]")]
        missing: Vec<String> = |it| if it.value.is_array() { read_cells(it) } else { read_cell(it).map(|cell| vec![cell]) },
    }
}

fn read_rounds(given: Given) -> Result<Rounds> {
    match given.value.as_str() {
        Some("all") => Ok(Rounds::All),
        Some("best") => Ok(Rounds::Best),
        _ => given
            .whole(0, u32::MAX as usize)
            .map(Rounds::First)
            .map_err(|_| given.refuse("'all', 'best' or a whole number")),
    }
}

fn read_cell(given: Given) -> Result<String> {
    let is_cell = given.value.is_string() || given.value.is_number() || given.value.is_boolean();
    if is_cell { Ok(given.text()) } else { Err(given.refuse("texts and numbers")) }
}

fn read_cells(given: Given) -> Result<Vec<String>> {
    given.items("an array of labels for each column")?.into_iter().map(read_cell).collect()
}

fn first_repeat(texts: &[String]) -> Option<&String> {
    let mut seen = crate::table::column::dictionary::Dictionary::default();
    texts.iter().enumerate().find(|(at, text)| seen.intern(text) != *at).map(|it| it.1)
}

impl Model {
    /// Also gives what its user should know of it. By default it stops at the best round of XGBoost's
    /// early stopping, as XGBoost's scikit-learn classes do, unless Sherwood saved the file last.
    pub fn load_with(bytes: &[u8], options: &LoadOptions) -> Result<(Self, Vec<Warning>)> {
        let (mut model, is_ours) = Self::read(bytes)?;
        let (all, mut warnings) = (model.rounds(), Vec::new());
        match (options.rounds, model.best_iteration().map(|round| round + 1)) {
            (Some(Rounds::First(rounds)), _) | (Some(Rounds::Best), Some(rounds)) => {
                model.truncate(rounds)?
            }
            (None, Some(best)) if best < all && !is_ours => {
                model.truncate(best)?;
                let message = format!(
                    "XGBoost's early stopping found the first {best} of the model's {all} rounds \
                     best, so only those are used. To predict as Booster.predict does, load it with \
                     {{ rounds: 'all' }}."
                );
                warnings.push(Warning::new(WarningCode::BestIteration, message));
            }
            _ => {}
        }
        if model.params.is_some() && (options.columns.is_some() || !options.categories.is_empty()) {
            return Err(bad_parameter(
                "A model that Sherwood trained has its own columns and categories.",
            ));
        }
        options.columns.iter().try_for_each(|names| model.name_columns(names))?;
        options
            .categories
            .iter()
            .try_for_each(|(column, labels)| model.name_categories(column, labels))?;
        model
            .features
            .iter_mut()
            .for_each(|it| it.notation.missing.extend_from_slice(&options.missing));
        options.offset.iter().try_for_each(|name| model.add_offset(name))?;
        warnings.extend(model.load_warnings());
        Ok((model, warnings))
    }

    /// XGBoost leaves its starting score out of a row that has a `base_margin`.
    fn add_offset(&mut self, name: &str) -> Result<()> {
        if self.target.is_some()
            || !self.targets.is_empty()
            || self.offset.is_some()
            || self.outputs() > 1
        {
            return Err(bad_parameter("offset is for a model of XGBoost's with one output."));
        }
        if self.features.iter().all(|it| it.name != name) {
            self.features.push(Feature::new(name, None));
        }
        self.offset = self.features.iter().position(|it| it.name == name);
        self.base_score[0] = self.null_base_score();
        Ok(())
    }

    fn name_columns(&mut self, names: &[String]) -> Result<()> {
        if names.len() != self.features.len() || first_repeat(names).is_some() {
            return Err(bad_parameter(format!(
                "columns must be {} different names.",
                self.features.len()
            )));
        }
        self.features
            .iter_mut()
            .zip(names)
            .for_each(|(feature, name)| feature.name.clone_from(name));
        Ok(())
    }

    /// A model may have taken the codes for numbers, as it does those of an ordered category.
    fn name_categories(&mut self, column: &str, labels: &[String]) -> Result<()> {
        let refuse = |code, problem: &str| {
            Err(Error::new(code, format!("The categories of {} {problem}.", quote(column)))
                .in_column(column))
        };
        let Some(feature) = self.features.iter().position(|it| it.name == column) else {
            let close = closest(column, self.features.iter().map(|it| it.name.as_str()));
            let hint = close.map(|it| format!(", which has {}", quote(it))).unwrap_or_default();
            return refuse(Code::UnknownColumn, &format!("are of no column of the model{hint}"));
        };
        if let Some(label) = first_repeat(labels) {
            return refuse(Code::BadParameter, &format!("have {} twice", quote(label)));
        }
        let count = labels.len() as u32;
        let nodes = self.trees.iter_mut().flat_map(|tree| &mut tree.nodes);
        for branch in nodes.filter_map(|it| it.branch.as_mut()).filter(|it| it.feature == feature) {
            match &branch.rule {
                Rule::Among(codes) if codes.last() >= Some(&count) => {
                    return refuse(Code::BadParameter, "are fewer than the model's codes");
                }
                Rule::Among(_) => {}
                Rule::Below(threshold) => {
                    branch.rule = Rule::Among((threshold.ceil() as u32..count).collect())
                }
            }
        }
        self.features[feature].encoding = Encoding::Levels(labels.to_vec());
        self.features[feature].cuts.clear();
        self.foreign_categories = None;
        Ok(())
    }

    /// What someone who has loaded the model should know of it.
    pub fn load_warnings(&self) -> Vec<Warning> {
        let coded =
            self.features.iter().filter(|it| it.encoding == Encoding::Codes).map(|feature| {
                let message = format!(
                    "The file lacks the names of the categories of {}, or has them cut short. \
                 Give that column the codes that the model was trained on.",
                    quote(&feature.name)
                );
                let warning =
                    Warning::new(WarningCode::CategoryCodes, message).in_column(&feature.name);
                warning.advising("categories", "Or load it with their labels in `categories`.")
            });
        coded.collect()
    }
}
