//! Cluster-robust sums: the terms of one user are added up before they are squared.

/// The users of some rows, numbered from 0 by their first rows.
pub struct Clusters {
    of_row: Vec<u32>,
    sizes: Vec<f64>,
}

impl Clusters {
    pub fn new(users: &[u32]) -> Self {
        let mut numbers = vec![None; users.iter().max().map_or(0, |&max| max as usize + 1)];
        let mut sizes = Vec::new();
        let number = |&user: &u32| {
            let number = *numbers[user as usize].get_or_insert(sizes.len() as u32);
            sizes.resize(sizes.len().max(number as usize + 1), 0.0);
            sizes[number as usize] += 1.0;
            number
        };
        Self { of_row: users.iter().map(number).collect(), sizes }
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn of_row(&self) -> &[u32] {
        &self.of_row
    }

    pub fn sizes(&self) -> &[f64] {
        &self.sizes
    }

    /// The size of the user of a row that is drawn at random.
    pub fn typical_size(&self) -> f64 {
        self.sizes.iter().map(|size| size * size).sum::<f64>() / self.of_row.len() as f64
    }

    /// How many users of one size would say as much as these (Kish's effective sample size).
    pub fn effective_count(&self) -> f64 {
        self.of_row.len() as f64 / self.typical_size()
    }

    /// Each user's sum of some `(row, term)`.
    pub fn sums(&self, terms: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut sums = vec![0.0; self.count()];
        terms.for_each(|(row, term)| sums[self.of_row[row] as usize] += term);
        sums
    }

    /// The variance of the total of each row's deviation from a mean, with the usual correction
    /// for few clusters (CR1).
    pub fn variance(&self, deviations: impl Iterator<Item = f64>) -> f64 {
        let squares: f64 = self.sums(deviations.enumerate()).iter().map(|it| it * it).sum();
        squares * self.count() as f64 / (self.count() as f64 - 1.0).max(1.0)
    }
}
