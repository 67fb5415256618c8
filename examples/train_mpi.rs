//! Trains on a CSV file over MPI, with each rank keeping only its share of the columns.
//!
//! `mpirun -n 3 train_mpi FILE '{"target": "price"}' model.json`

use std::error::Error;
use std::io::Read;

use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use sherwood::base::options::Options;
use sherwood::base::task::Task;
use sherwood::boost::{self, Fit, Labelled, Shard, TrainOptions};
use sherwood::table::{Column, CsvReader, ReadOptions, Share, Table, Values};

fn main() {
    let universe = mpi::initialize().expect("MPI starts only here");
    if let Err(error) = train() {
        eprintln!("{error}");
        // The other ranks may be waiting for this one.
        universe.world().abort(1);
    }
}

fn train() -> Result<(), Box<dyn Error>> {
    let [_, path, options, model_path, rest @ ..] = &std::env::args().collect::<Vec<_>>()[..]
    else {
        return Err("Usage: train_mpi FILE OPTIONS_JSON MODEL_FILE [READ_OPTIONS_JSON]".into());
    };
    let (world, options) = (SimpleCommunicator::world(), TrainOptions::from_json(options)?);
    options
        .target
        .as_ref()
        .or(options.lower_bound.as_ref())
        .ok_or("The options name no target.")?;
    let roles = options.role_columns().chain(&options.lower_bound).chain(&options.xgboost.targets);
    let roles: Vec<String> = roles.cloned().collect();
    let common = roles.iter().chain(&options.ignore).cloned().collect();
    let share = Some(Share { rank: world.rank() as usize, ranks: world.size() as usize, common });
    let table = read(
        path,
        ReadOptions { share, ..ReadOptions::from_json(rest.first().map_or("{}", String::as_str))? },
    )?;
    let input = Labelled { pooling: Some(pool_column), ..table.into() };

    let (input, options) = (&input, &options);
    let mut task = Task::new(|pace| async move { boost::train(input, None, options, &pace).await });
    while !task.is_done() {
        task.step()?;
        task.with_lent(|fit| share_out(fit, &input.table)).transpose()?;
    }
    let model = task.finish()?;
    let is_ours =
        |column: &Option<String>| match column.as_ref().filter(|name| !roles.contains(name)) {
            Some(name) => holds(&input.table, name),
            None => world.rank() == 0,
        };
    let all = input.table.warnings().iter().chain(&model.warnings);
    all.filter(|it| is_ours(&it.column)).for_each(|it| eprintln!("Warning: {}", it.message));
    if world.rank() == 0 {
        std::fs::write(model_path, model.save())?;
    }
    Ok(())
}

fn read(path: &str, options: ReadOptions) -> Result<Table, Box<dyn Error>> {
    let mut file = std::fs::File::open(path).map_err(|error| format!("{path}: {error}"))?;
    let (mut reader, mut chunk) = (CsvReader::new(options)?, vec![0; 1 << 20]);
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(reader.finish()?),
            length => reader.push(&chunk[..length])?,
        }
    }
}

fn holds(table: &Table, name: &str) -> bool {
    table
        .position(name)
        .is_some_and(|at| !matches!(table.columns()[at].values, Values::Sparse { .. }))
}

/// Only a column's owner has its type and its values. The others get them for as long as they look.
fn pool_column(own: &Column) -> Column {
    let is_held = !matches!(own.values, Values::Sparse { .. });
    let bytes = is_held.then(|| postcard::to_allocvec(own).expect("a column has a postcard form"));
    let gathered = all_gather(&bytes.unwrap_or_default());
    let owners = gathered.iter().find(|it| !it.is_empty()).expect("some rank holds it");
    postcard::from_bytes(owners).expect("a rank wrote it")
}

fn share_out(fit: &mut Fit, table: &Table) -> sherwood::Result<()> {
    let mut shard = Shard::new(&fit.shard_header());
    for feature in 0..fit.features().len() {
        // Every rank has worked out the derived features.
        let is_ours = match &fit.features()[feature] {
            derived if derived.derived().is_some() => SimpleCommunicator::world().rank() == 0,
            other => holds(table, &other.name),
        };
        if is_ours {
            shard.add_column(&fit.shard_column(feature));
        }
    }
    while !shard.is_done() {
        all_gather(&shard.propose()?).iter().for_each(|splits| shard.hear_splits(splits));
        let own = shard.decide();
        let mut marks = vec![0u8; own.len()];
        // A level with no split has no marks, and MPI takes no empty buffer.
        if !own.is_empty() {
            SimpleCommunicator::world().all_reduce_into(
                own,
                &mut marks[..],
                SystemOperation::bitwise_or(),
            );
        }
        shard.hear_marks(&marks);
        shard.route()?;
    }
    fit.accept(shard);
    Ok(())
}

/// Every rank's bytes.
fn all_gather(own: &[u8]) -> Vec<Vec<u8>> {
    let world = SimpleCommunicator::world();
    let mut lengths = vec![0; world.size() as usize];
    world.all_gather_into(&(own.len() as i32), &mut lengths[..]);
    let starts: Vec<i32> = (0..lengths.len()).map(|rank| lengths[..rank].iter().sum()).collect();
    let mut all = vec![0; lengths.iter().sum::<i32>() as usize];
    world.all_gather_varcount_into(
        own,
        &mut PartitionMut::new(&mut all[..], &lengths[..], &starts[..]),
    );
    starts
        .iter()
        .zip(&lengths)
        .map(|(&start, &length)| all[start as usize..][..length as usize].to_vec())
        .collect()
}
