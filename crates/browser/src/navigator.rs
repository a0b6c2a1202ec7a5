//! Which requests a page sends, and which replies it shows. It is pure: `dom::navigation` does what it decides.

use crate::turns::{Turn, Turns};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub address: String,
    pub entry: Entry,
}

/// What becomes of the browser's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    New,
    Replace,
}

#[derive(Debug, Default)]
pub struct Navigator {
    turns: Turns,
    /// Only a visit is sent meanwhile.
    awaited: Option<(Turn, Awaited)>,
}

#[derive(Debug)]
enum Awaited {
    Visit(Destination),
    Press,
}

impl Navigator {
    pub fn visit(&mut self, destination: Destination) -> Turn {
        self.wait_for(Awaited::Visit(destination))
    }

    /// `None` while something is awaited, so that a double click writes once.
    pub fn press(&mut self) -> Option<Turn> {
        (!self.is_busy()).then(|| self.wait_for(Awaited::Press))
    }

    pub fn edit(&mut self) -> Option<Turn> {
        if self.is_busy() {
            self.turns.postpone();
            return None;
        }
        self.turns.edit()
    }

    pub fn tick(&mut self) -> Option<Turn> {
        self.turns.tick()
    }

    /// Whether to show the reply.
    pub fn answer(&mut self, turn: Turn) -> bool {
        self.awaited.take_if(|(awaited, _)| *awaited == turn);
        self.turns.answer(turn)
    }

    pub fn catch_up(&mut self) -> Option<Turn> {
        if self.is_busy() { None } else { self.turns.catch_up() }
    }

    pub fn is_busy(&self) -> bool {
        self.awaited.is_some()
    }

    /// Of the visit that is awaited.
    pub fn destination(&self) -> Option<&Destination> {
        match &self.awaited {
            Some((_, Awaited::Visit(destination))) => Some(destination),
            _ => None,
        }
    }

    fn wait_for(&mut self, awaited: Awaited) -> Turn {
        let turn = self.turns.supersede();
        self.awaited = Some((turn, awaited));
        turn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An event is a word, or the number of the request that is answered. Requests count from 1.
    fn check(events: &str, expected: &str) {
        let (mut navigator, mut sent, mut log) = (Navigator::default(), Vec::new(), Vec::new());
        for event in events.split(' ') {
            let turn = match event {
                "visit" => Some(navigator.visit(Destination { address: "/".to_owned(), entry: Entry::New })),
                "press" => navigator.press(),
                "edit" => navigator.edit(),
                "tick" => navigator.tick(),
                number => {
                    let is_shown = navigator.answer(sent[number.parse::<usize>().unwrap() - 1]);
                    log.push(format!("{}{number}", if is_shown { "show" } else { "drop" }));
                    navigator.catch_up()
                }
            };
            sent.extend(turn);
            log.extend(turn.map(|_| format!("send{}", sent.len())));
        }
        log.extend(navigator.is_busy().then(|| "busy".to_owned()));
        assert_eq!(log.join(" "), expected, "after {events}");
    }

    #[test]
    fn a_slow_reply_never_replaces_a_newer_one() {
        check("edit edit 1 2", "send1 send2 show1 show2");
        check("edit edit 2 1", "send1 send2 show2 drop1");
        check("tick visit 1 2", "send1 send2 drop1 show2");
        check("visit visit 1", "send1 send2 drop1 busy");
        check("visit visit 2 1", "send1 send2 show2 drop1");
    }

    #[test]
    fn a_press_is_sent_once_and_a_link_leads_away_from_it() {
        check("press press 1", "send1 show1");
        check("press 1 press", "send1 show1 send2 busy");
        check("visit press 1", "send1 show1");
        check("press visit 1 2", "send1 send2 drop1 show2");
        check("edit press 1 2", "send1 send2 drop1 show2");
    }

    #[test]
    fn the_last_edit_is_sent_however_slow_the_server() {
        check("edit edit edit edit edit 1 2", "send1 send2 send3 show1 send4 show2");
        check("press edit edit 1", "send1 show1 send2");
        check("edit press edit 1 2", "send1 send2 drop1 show2 send3");
        check("press edit visit 2 1", "send1 send2 show2 drop1");
    }

    #[test]
    fn the_clock_waits_for_quiet() {
        check("tick tick 1 tick", "send1 show1 send2");
        check("visit tick 1", "send1 show1");
    }
}
