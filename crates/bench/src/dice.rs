//! Seeded choices.

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.usize(..end)
    }

    /// As [`below`](Self::below), but a tenth of the numbers get nearly half of the throws.
    pub fn skewed_below(&mut self, end: usize) -> usize {
        (self.0.f64().powi(3) * end as f64) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// The position of one of `weights`.
    pub fn weighted(&mut self, weights: &[usize]) -> usize {
        let mut throw = self.below(weights.iter().sum());
        weights.iter().take_while(|weight| throw.checked_sub(**weight).map(|rest| throw = rest).is_some()).count()
    }

    pub fn hex(&mut self) -> String {
        format!("{:010x}", self.0.u64(..1 << 40))
    }
}
