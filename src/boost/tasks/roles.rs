//! Which task a call has, and which columns play a part in it.

use super::{offset, survival};
use crate::base::error::{Code, Error, Result, Warning, quote};
use crate::base::options::bad_parameter;
use crate::boost::target::Target;
use crate::boost::{Labelled, Task, TrainOptions};
use crate::model::objective::Link;
use crate::model::{Encoding, Feature, Metric, Model, Objective};
use crate::table::{Column, ColumnType, Notation};

/// Also settles the options: see [`settle_roles`].
pub fn choose_target(
    input: &Labelled,
    options: &mut TrainOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Target> {
    options.check_objective()?;
    let earlier = options.from.clone();
    earlier.iter().try_for_each(|model| check_continuation(model, options))?;
    settle_roles(input, options, earlier.as_deref())?;
    options.name_interactions(input)?;
    let is_custom = matches!(options.params.eval_metric, Some(Metric::Custom | Metric::CustomMax));
    if options.maximize.is_some() && !is_custom {
        return Err(bad_parameter("maximize goes with a function as evalMetric. Leave it out."));
    }
    if let Some(model) = &earlier {
        return Target::of(model, input, options);
    }
    let (table, position) = input.target_column(options)?;
    let column = &table.columns()[position];
    let Some(objective) = options.params.objective.filter(|it| it.orders_rows()) else {
        let mut target = Target::choose(column, input.target.is_some(), options, warnings)?;
        offset::suit_target(input, column, options, &mut target, warnings)?;
        return Ok(target);
    };
    if column.kind == ColumnType::Date {
        let message = format!(
            "The target {} holds dates. Give a length of time instead, such as a formula's end - start.",
            quote(&column.name)
        );
        return Err(Error::new(Code::BadTarget, message).in_column(&column.name));
    }
    let notation = Notation { is_yes_no: objective.is_ranking(), ..column.full_notation() };
    Ok(Target { objective, classes: None, is_indexed: false, positive: None, notation })
}

/// Fills in the objective of ranking and survival, and how their columns and any offset are read. What
/// the options leave open is taken from `model`, or from a LIBSVM file.
pub fn settle_roles(
    input: &Labelled,
    options: &mut TrainOptions,
    model: Option<&Model>,
) -> Result<()> {
    if options.lower_bound.is_some() && options.lower_bound != options.target {
        return Err(bad_parameter(
            "lowerBound takes the place of target. Leave one of the two out.",
        ));
    }
    let objective = model.map(|it| it.objective).or(options.params.objective);
    let task = task_of(input, options, objective)?;
    let file_queries = input.table.query_column().map(str::to_owned);
    match task {
        Some(Task::Survival) => {
            survival::settle_columns(input, options, model)?;
            let usual =
                if options.upper_bound.is_some() { Objective::FailureTime } else { Objective::Cox };
            options.params.objective = objective.or(Some(usual));
        }
        Some(Task::Ranking) => {
            let known = model.and_then(|it| it.query.clone()).or(file_queries.clone());
            let group = options.group.clone().unwrap_or(Vec::from_iter(known));
            let Some(query) = group.first() else {
                let advice = "Set group to the column that says which query each row is of.";
                let error = bad_parameter("Ranking puts the rows of each query in order.");
                return Err(error.advising("group", advice));
            };
            if options.positive.is_some() {
                return Err(bad_parameter(
                    "positive does not go with ranking, whose target is a grade or a yes or no. Make it one with a formula.",
                ));
            }
            input.table.require(query, "group")?;
            options.leave_out(query);
            (options.group, options.params.objective) =
                (Some(group), objective.or(Some(Objective::RankNdcg)));
        }
        _ => {}
    }
    file_queries.inspect(|name| options.leave_out(name));
    if let Some(task) = task.filter(|_| options.interval.is_some()) {
        return Err(bad_parameter(format!("interval does not go with {task}. Leave it out.")));
    }
    offset::settle_column(input, options, model)?;
    let roles: Vec<String> = options.role_columns().cloned().collect();
    let is_taken =
        |(at, name): &(usize, &String)| roles[..*at].contains(name) || options.keeps(name);
    let own = roles.iter().enumerate().skip(options.target.iter().chain(&options.weight).count());
    if let Some((_, name)) = own.clone().find(is_taken) {
        let message = format!(
            "Column {} is named for two parts at once. To use it twice, add a copy of it.",
            quote(name)
        );
        return Err(bad_parameter(message).in_column(name));
    }
    // What such a column was worked out from would tell the model the same.
    for (_, role) in own {
        let is_offset = options.offset.as_ref() == Some(role);
        // An offset from several columns is an earlier model, whose use of them the trees may correct.
        if !(is_offset && input.table.formula(role).is_some_and(|it| it.sources.len() > 1)) {
            input.table.tied_to(role).into_iter().for_each(|name| options.leave_out(name));
        }
        if !is_offset {
            options.leave_out(role);
        }
    }
    Ok(())
}

/// `None` unless it is ranking or survival.
fn task_of(
    input: &Labelled,
    options: &TrainOptions,
    objective: Option<Objective>,
) -> Result<Option<Task>> {
    let by_objective = objective.map(|it| match it {
        _ if it.is_ranking() => Some(Task::Ranking),
        _ if it.is_survival() => Some(Task::Survival),
        _ => None,
    });
    let by_task = options.task.map(|it| matches!(it, Task::Ranking | Task::Survival).then_some(it));
    if let (Some((objective, implied)), Some((task, own))) =
        (objective.zip(by_objective), options.task.zip(by_task))
        && implied != own
    {
        return Err(bad_parameter(format!(
            "task '{task}' and objective '{objective}' disagree. Drop one."
        )));
    }
    let columns = [
        ("event", &options.event),
        ("lowerBound", &options.lower_bound),
        ("upperBound", &options.upper_bound),
    ];
    let named = columns.into_iter().find(|it| it.1.is_some()).map(|it| it.0);
    match (by_objective.or(by_task), named) {
        (Some(task), Some(option)) if task != Some(Task::Survival) => Err(bad_parameter(format!(
            "{option} goes with survival, and not with this task or objective. Drop one of the two."
        ))),
        (Some(task), _) => Ok(task),
        (None, Some(_)) => Ok(Some(Task::Survival)),
        (None, None) => {
            let asks_for_other = options.positive.is_some() || options.interval.is_some();
            Ok(input.table.query_column().filter(|_| !asks_for_other).map(|_| Task::Ranking))
        }
    }
}

/// XGBoost's settings that change how it ranks, as its files store them.
const UNFOLLOWED: [(&str, &str); 4] = [
    ("lambdarank_unbiased", "1"),
    ("lambdarank_pair_method", "mean"),
    ("lambdarank_normalization", "0"),
    ("lambdarank_score_normalization", "0"),
];

fn check_continuation(model: &Model, options: &TrainOptions) -> Result<()> {
    let objective = model.objective;
    let task = match objective {
        _ if objective.is_ranking() => Task::Ranking,
        _ if objective.is_survival() => Task::Survival,
        _ if model.classes.is_some() => Task::Classification,
        _ => Task::Regression,
    };
    let is_unbinnable = |feature: &&Feature| {
        feature.encoding == Encoding::Codes
            || feature.categories().is_some_and(|it| it.len() > Column::MAX_LEVELS)
    };
    let is_ignored = |feature: &&Feature| options.ignores(&feature.name);
    let was_custom = model.params.as_ref().is_some_and(|it| it.has_custom_objective());
    let offset = model.offset.map(|at| &model.features[at].name);
    let stored = |key: &str| {
        model.objective_settings.values().find_map(|it| it.get(key)).map(String::as_str)
    };
    let problem = if objective.loss().is_none() {
        format!("Sherwood scores {objective} but does not train it")
    } else if options.params.objective.is_some_and(|it| it != objective)
        || options.task.is_some_and(|it| it != task)
    {
        format!("its objective is {objective}. Leave objective and task out")
    } else if was_custom && !options.has_custom_objective() && options.params.objective.is_none() {
        "it was trained on a function of yours. Give that as objective again".to_owned()
    } else if let Some(key) = UNFOLLOWED.iter().find(|(key, value)| stored(key) == Some(*value)) {
        format!("Sherwood does not rank with {} = {}", key.0, key.1)
    } else if options.offset.is_some() && offset.is_none() {
        "it has no offset. If XGBoost trained it with base_margin, give Model.load that column as offset".to_owned()
    } else if options.offset.is_some() && options.offset.as_ref() != offset {
        "its offset cannot change. Leave offset out".to_owned()
    } else if let Some(feature) = model.features.iter().find(is_unbinnable) {
        format!(
            "it lacks the names of the categories of {}, or has over 65,535",
            quote(&feature.name)
        )
    } else if let Some(feature) = model.features.iter().find(is_ignored) {
        format!("it reads {}, which ignore names", quote(&feature.name))
    } else {
        return Ok(());
    };
    Err(bad_parameter(format!("The model cannot be continued: {problem}.")))
}

impl TrainOptions {
    /// Unless the user keeps it.
    pub(super) fn leave_out(&mut self, name: &str) {
        if let Err(at) = self.ignore.binary_search_by(|it| it.as_str().cmp(name))
            && !self.keeps(name)
        {
            self.ignore.insert(at, name.to_owned());
        }
    }
}

impl Objective {
    /// Whether each row has a margin for each class, to all of which an offset would add alike.
    pub(super) fn ignores_offsets(self) -> bool {
        self.link() == Link::Softmax
    }
}
