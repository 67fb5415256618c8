use std::sync::Arc;

use serde_json::json;
use sherwood::base::options::Options;
use sherwood::base::task::Task;
use sherwood::policy::evaluate;
use sherwood::policy::{Candidate, EventLogReader, Log, log_from_table};
use sherwood::snapshot::{Snapshot, SnapshotReader, SnapshotWriter, Value};
use sherwood::table::Table;
use sherwood::{Code, Result};

use crate::support::{Random, read, simulated, train};

fn frames() -> Vec<Vec<u8>> {
    let dated = "day,word,n\n2024-01-02,a,1\n2024-03-04,b,\n2024-03-04,,3.50\n";
    let table = Arc::new(read(&simulated(12, 1)));
    let options =
        json!({ "action": "flag", "reward": "amount", "probability": "uniform", "group": "kind" });
    let from_table =
        |pace| log_from_table(Arc::clone(&table), Options::from_value(&options).unwrap(), pace);
    let mut events = EventLogReader::new(Default::default());
    events.push("shared |u x\n0:1:0.5 |a p\n|a q\n\n".repeat(3).as_bytes()).unwrap();
    let logs = [Task::new(from_table), Task::new(|pace| events.finish(pace))];
    let model = train(dated, json!({ "target": "word", "rounds": 1 })).unwrap().0;
    let mut values = vec![Value::Table(Arc::new(read(dated))), Value::Table(table)];
    values.extend(logs.map(|log| Value::Log(Arc::new(log.finish().unwrap()))));
    values.extend([Value::Model(Arc::new(model)), Value::File(Arc::new(vec![1, 2, 3]))]);
    SnapshotWriter::new(&values, "the names".into()).collect()
}

fn restore(bytes: &[u8], chunk: usize) -> Result<Snapshot> {
    let mut reader = SnapshotReader::default();
    bytes.chunks(chunk).try_for_each(|chunk| reader.push(chunk))?;
    reader.finish()
}

#[test]
fn chunks_of_any_size_give_the_same_values_and_sharing() {
    let bytes = frames().concat();
    for chunk in [1, 7, 4096] {
        let Snapshot { values, names } = restore(&bytes, chunk).unwrap();
        let (Value::Table(table), Value::Log(log)) = (&values[1], &values[2]) else { panic!() };
        assert!(Arc::ptr_eq(table, &log.contexts));
        assert_eq!(log.groups.as_ref().unwrap().name, "kind");
        assert_eq!(SnapshotWriter::new(&values, names).collect::<Vec<_>>().concat(), bytes);
    }
}

#[test]
fn every_cut_changed_byte_and_swap_of_frames_is_refused() {
    let (frames, is_refused) = (frames(), |bytes: &[u8]| {
        restore(bytes, 999).is_err_and(|it| it.code == Code::BadSnapshot)
    });
    let bytes = frames.concat();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        assert!(is_refused(&bytes[..at]) && is_refused(&changed), "byte {at}");
    }
    for at in 1..frames.len() {
        let mut swapped = frames.clone();
        swapped.swap(at - 1, at);
        assert!(is_refused(&swapped.concat()), "frame {at}");
    }
    assert!(is_refused(&[&bytes[..], b"\n"].concat()));
}

fn look_at(table: &Table) {
    for column in table.columns() {
        column.summary(4);
        (0..table.rows().min(99)).for_each(|row| _ = (column.cell(row), table.place(row)));
    }
}

fn judge(log: Arc<Log>) {
    _ = Task::new(|pace| evaluate(log, Candidate::Uniform, None, Default::default(), pace))
        .finish();
}

#[test]
fn mutations_under_a_sound_checksum_are_refused_or_usable() {
    let (frames, mut random, mut accepted) = (frames(), Random(7), 0);
    for _ in 0..1500 {
        let mut frames = frames.clone();
        let victim = 1 + random.below(frames.len() - 1);
        let at = 4 + random.below(frames[victim].len() - 8);
        frames[victim][at] = [0, 1, 127, 255, random.below(256) as u8][random.below(5)];
        let mut checksum = crc32fast::Hasher::new();
        for frame in &mut frames[1..] {
            let (body, sum) = frame.split_last_chunk_mut().unwrap();
            checksum.update(&body[4..]);
            *sum = checksum.clone().finalize().to_le_bytes();
        }
        let Ok(snapshot) = restore(&frames.concat(), 999) else { continue };
        accepted += 1;
        for value in snapshot.values {
            match value {
                Value::Table(table) => look_at(&table),
                Value::Log(log) => judge(log),
                _ => {}
            }
        }
    }
    assert!((100..1400).contains(&accepted), "{accepted}");
}
