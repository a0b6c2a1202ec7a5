//! Numbers for requests, so that a slow reply never replaces a newer one.

const MOST_UNDER_WAY: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(u32);

#[derive(Debug, Default)]
pub struct Turns {
    last_sent: Turn,
    last_shown: Turn,
    under_way: u32,
    /// Something was typed that no request has carried.
    is_behind: bool,
}

impl Turns {
    /// For a change. `None` if it has to wait for [`catch_up`](Self::catch_up).
    pub fn edit(&mut self) -> Option<Turn> {
        self.is_behind = self.under_way >= MOST_UNDER_WAY;
        (!self.is_behind).then(|| self.next())
    }

    /// For the clock, which adds nothing to a server that is slow already.
    pub fn tick(&mut self) -> Option<Turn> {
        (self.under_way == 0).then(|| self.next())
    }

    /// Whether the reply is newer than what is shown.
    pub fn answer(&mut self, turn: Turn) -> bool {
        self.under_way -= 1;
        let is_news = turn > self.last_shown;
        self.last_shown = self.last_shown.max(turn);
        is_news
    }

    /// For the changes that had to wait, if there are any.
    pub fn catch_up(&mut self) -> Option<Turn> {
        if self.is_behind { self.edit() } else { None }
    }

    pub(crate) fn postpone(&mut self) {
        self.is_behind = true;
    }

    /// For a request that makes all earlier ones pointless.
    pub(crate) fn supersede(&mut self) -> Turn {
        (self.last_shown, self.is_behind) = (self.last_sent, false);
        self.next()
    }

    fn next(&mut self) -> Turn {
        self.last_sent.0 += 1;
        self.under_way += 1;
        self.last_sent
    }
}
