//! VW 9's binary model. It is little-endian and unpadded, and only its header has a checksum.

use super::damaged;
use crate::bandit::config::keys::{BITS, INITIAL_T, LEARNING_RATE, NGRAM, SEED, SKIPS};
use crate::bandit::config::settings::Settings;
use crate::bandit::linear::{SlotState, Totals};
use crate::bandit::reductions::cb_adf::Counts;
use crate::bandit::{Config, Learner};
use crate::base::error::{Code, Error, Result, quote};
use crate::vw::{Rules, murmur};

/// The release whose layout we write.
const VERSION: &str = "9.11.9";

/// See `Explore::vw_counter`.
fn explorer_counter(config: &Config, events: u64) -> Option<u64> {
    config.exploration.as_ref()?.explorer.vw_counter(events)
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    checksum: u32,
}

impl Writer {
    fn field(&mut self, bytes: &[u8]) {
        self.checksum = murmur(bytes, self.checksum);
        self.bytes.extend(bytes);
    }

    fn string(&mut self, text: &str) {
        self.field(&(text.len() as u32 + 1).to_le_bytes());
        self.field(&[text.as_bytes(), &[0]].concat());
    }
}

impl Learner {
    /// A file that VW can predict from and go on training. Like VW's own, it keeps the running
    /// totals of only the first model.
    pub fn save_for_vw(&self) -> Result<Vec<u8>> {
        if !self.bins.is_empty() {
            let message = "This bandit has learned from numbers by their ranks, which VW's file \
                cannot hold, so VW would score them wrongly.";
            let advice = "Make the bandit with vwCompatible: true, or from VW's option string.";
            return Err(
                Error::new(Code::UnsupportedModel, message).advising("vwCompatible", advice)
            );
        }
        let (config, linear) = (&self.config, &self.policies.linear);
        let mut out = Writer::default();
        out.string(VERSION);
        out.checksum = 0;
        out.string("");
        out.field(b"m");
        for number in [linear.range[0].to_bits(), linear.range[1].to_bits(), config.bits, 0] {
            out.field(&number.to_le_bytes());
        }
        for (size, is_used) in
            [(config.ngram, config.ngram > 1), (config.skips, config.ngram > 1 && config.skips > 0)]
        {
            out.field(&u32::from(is_used).to_le_bytes());
            if is_used {
                out.field(format!("{size:\0<3}").as_bytes());
            }
        }
        out.string(&format!(" {}", self.vw_settings()));
        let Writer { mut bytes, checksum } = out;
        bytes.extend([4, checksum].into_iter().flat_map(u32::to_le_bytes));

        let Counts { events, actions } = self.policies.counts[0];
        let counts = [events, actions].into_iter().filter(|_| config.task.ranks_actions());
        let counter = explorer_counter(config, self.explorer.events);
        bytes.extend(counter.into_iter().chain(counts).flat_map(u64::to_le_bytes));

        // The zeros are VW's counters for its progress table, which it resets on loading.
        let Totals { weight, norm } = linear.totals[0];
        bytes.push(1);
        bytes.extend(linear.rule.initial_t.to_le_bytes());
        bytes.extend([norm, linear.time, 0.0, 0.0].into_iter().flat_map(f64::to_le_bytes));
        bytes
            .extend([1.0, linear.range[0], linear.range[1]].into_iter().flat_map(f32::to_le_bytes));
        // L1 and L2 are folded into the weights, since VW heeds them only under some options.
        bytes.extend(
            [0.0, 0.0, 0.0, 0.0, 0.0, weight, 0.0, 0.0, 0.0, 1.0]
                .into_iter()
                .flat_map(f64::to_le_bytes),
        );
        for (slot, &state) in (0u32..).zip(&linear.states) {
            let SlotState { squared_gradients: sum, scale, .. } = linear.gradient_state(state);
            let weight = linear.effective(slot as usize);
            if (weight, sum, scale) != (0.0, 0.0, 0.0) {
                let fields = [
                    Some(weight),
                    linear.rule.adaptive.then_some(sum),
                    linear.rule.normalized.then_some(scale),
                ];
                bytes.extend(slot.to_le_bytes());
                bytes.extend(fields.into_iter().flatten().flat_map(f32::to_le_bytes));
            }
        }
        Ok(bytes)
    }

    fn vw_settings(&self) -> Settings {
        let mut settings = self.config.model_settings();
        // The header and the state hold these, and the rate already has `initial_t` in it.
        settings.remove(&[&BITS, &NGRAM, &SKIPS, &INITIAL_T, &LEARNING_RATE, &SEED]);
        let unit = self.policies.linear.unit();
        settings.push(&LEARNING_RATE, &(self.config.rule.rate * unit).to_string());
        let exploration = self.config.exploration.as_ref();
        if let Some((key, scale)) = exploration.and_then(|it| it.explorer.gap_scale()) {
            settings.remove(&[key]);
            settings.push(key, &(scale / unit).to_string());
        }
        if self.explorer.random.0 != 0 {
            settings.push(&SEED, &self.explorer.random.0.to_string());
        }
        settings
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    checksum: u32,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let field = self
            .rest
            .split_off(..length)
            .ok_or_else(|| damaged("it is cut short, or is another kind of file"))?;
        self.checksum = murmur(field, self.checksum);
        Ok(field)
    }

    fn number<T, const N: usize>(&mut self, decode: fn([u8; N]) -> T) -> Result<T> {
        self.take(N).map(|field| decode(std::array::from_fn(|index| field[index])))
    }

    fn text(&mut self, length: usize) -> Result<&'a str> {
        let text =
            str::from_utf8(self.take(length)?).map_err(|_| damaged("its header is not text"))?;
        Ok(text.trim_end_matches('\0'))
    }

    fn string(&mut self) -> Result<&'a str> {
        let length = self.number(u32::from_le_bytes)?;
        self.text(length as usize)
    }
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::new(Code::UnsupportedModel, format!("Sherwood cannot load this VW model. {what}"))
}

fn read_header(file: &mut Reader) -> Result<(Config, [f32; 2])> {
    let version = file.string()?;
    match version.split_once('.').map(|(major, _)| major.parse::<u32>()) {
        Some(Ok(9)) => {}
        Some(Ok(_)) => {
            return Err(unsupported(format_args!("It is from version {}, not 9.", quote(version))));
        }
        _ => return Err(damaged("it begins like neither Sherwood's nor VW's")),
    }
    file.checksum = 0;
    file.string()?;
    file.take(1)?;
    let range = [file.number(f32::from_le_bytes)?, file.number(f32::from_le_bytes)?];
    let mut header = Settings::default();
    header.push_number(&BITS, file.number(u32::from_le_bytes)?.into());
    let topics = file.number(u32::from_le_bytes)?;
    for key in [&NGRAM, &SKIPS] {
        for _ in 0..file.number(u32::from_le_bytes)? {
            header.push(key, file.text(3)?);
        }
    }
    let (options, checksum) = (file.string()?, file.checksum);
    if [file.number(u32::from_le_bytes)?, file.number(u32::from_le_bytes)?] != [4, checksum] {
        return Err(damaged("its header is corrupt, as its checksum shows"));
    }
    if topics > 0 || [&NGRAM, &SKIPS].iter().any(|key| header.texts(key).count() > 1) {
        return Err(unsupported("It uses --lda, or several --ngram."));
    }
    let config = Settings::parse(options).and_then(|mut settings| {
        settings.overlay(header);
        Config::new(settings, Rules::VW, false)
    });
    let config = config
        .map_err(|error| if error.code == Code::TooLarge { error } else { unsupported(error) })?;
    Ok((config, range))
}

pub fn read(bytes: &[u8]) -> Result<Learner> {
    let file = &mut Reader { rest: bytes, checksum: 0 };
    let (config, range) = read_header(file)?;
    let mut learner = Learner::new(config)?;
    // The stored seed is where VW's draws had got to. It should not make every device choose alike.
    learner.choice_random = None;
    if explorer_counter(&learner.config, 0).is_some() {
        let counter = file.number(u64::from_le_bytes)?;
        learner.explorer.events = explorer_counter(&learner.config, counter).unwrap_or(0);
    }
    if learner.config.task.ranks_actions() {
        learner.policies.counts[0] = Counts {
            events: file.number(u64::from_le_bytes)?,
            actions: file.number(u64::from_le_bytes)?,
        };
    }
    let linear = &mut learner.policies.linear;
    linear.range = range;
    let resumes = file.take(1)? != [0];
    if resumes {
        file.take(4)?;
        (linear.totals[0].norm, linear.time) =
            (file.number(f64::from_le_bytes)?, file.number(f64::from_le_bytes)?);
        file.take(2 * 8 + 3 * 4 + 5 * 8)?;
        linear.totals[0].weight = file.number(f64::from_le_bytes)?;
        file.take(2 * 8)?;
        (linear.gravity, linear.contraction) =
            (file.number(f64::from_le_bytes)?, file.number(f64::from_le_bytes)?);
    }
    let (has_sum, has_scale) = (resumes && linear.rule.adaptive, resumes && linear.rule.normalized);
    // Under --sparse_weights they come in no order.
    let mut is_read = vec![false; linear.weights.len()];
    while !file.rest.is_empty() {
        let slot = file.number(u32::from_le_bytes)?;
        let mut float =
            |is_stored| if is_stored { file.number(f32::from_le_bytes) } else { Ok(0.0) };
        learner.restore((slot, float(true)?, float(has_sum)?, float(has_scale)?))?;
        if std::mem::replace(&mut is_read[slot as usize], true) {
            return Err(damaged(format_args!("slot {slot} comes twice")));
        }
    }
    Ok(learner)
}
