//! The program while it runs.

use std::{
    io::{BufReader, Read},
    os::unix::process::CommandExt,
    process::{Child, ChildStderr, Command, Stdio},
};

use crate::support::{signal, wait_until};

/// It is killed when it is dropped.
pub struct Running {
    child: Child,
    pub messages: BufReader<ChildStderr>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.process_group(0).stderr(Stdio::piped()).spawn().unwrap();
        Self { messages: BufReader::new(child.stderr.take().unwrap()), child }
    }

    /// Signals its whole process group, as a terminal does on Ctrl-C.
    pub fn interrupt(&self) {
        signal("INT", &format!("-{}", self.child.id()));
    }

    pub fn kill_its_child(&self) {
        signal(
            "KILL",
            std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", self.child.id())).unwrap().trim(),
        );
    }

    /// In kilobytes. `None` once it has ended.
    pub fn peak_memory(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    }

    /// Waits for it to succeed, and gives the most memory that it took.
    pub fn peak_memory_at_end(self) -> u64 {
        let mut peak = 0;
        wait_until(|| self.peak_memory().map(|so_far| peak = so_far).is_none());
        self.ending_with(0);
        peak
    }

    /// Waits for it to end with `status`, and gives its messages.
    pub fn ending_with(mut self, status: i32) -> String {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        let mut messages = String::new();
        self.messages.read_to_string(&mut messages).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{messages}");
        messages
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop((self.child.kill(), self.child.wait()));
    }
}
