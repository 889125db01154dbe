//! The database. Work on it is all or nothing, and is on the disk before its result is known.
//!
//! One thread has the connection. It commits together all the jobs that are waiting, so that many
//! writers share each wait for the disk.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::mpsc,
    thread::{self, JoinHandle},
};

use rusqlite::{Connection, Transaction};
use tokio::sync::oneshot;

use crate::{
    Error,
    reply::{Refusal, Result},
};

const VERSION: u32 = 1;
/// Each part makes what is missing of its own tables.
const SCHEMA: &[&str] = &[include_str!("writing.sql"), include_str!("studies.sql")];
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; \
                       PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;";

/// Does its work, and returns what is to be told the outcome of the commit.
type Job = Box<dyn FnOnce(Result<&mut Transaction>) -> Answer + Send>;
type Answer = Box<dyn FnOnce(Result<&Connection>)>;

pub struct Store {
    pub path: PathBuf,
    jobs: Option<mpsc::Sender<Job>>,
    thread: Option<JoinHandle<()>>,
}

impl Store {
    pub fn open(path: &Path) -> std::result::Result<Self, Error> {
        let failed = |cause| Error::Database { path: path.to_owned(), cause };
        let mut db = Connection::open(path).map_err(failed)?;
        let found = db.query_row("PRAGMA user_version", [], |row| row.get(0)).map_err(failed)?;
        if found > VERSION {
            return Err(Error::NewerSchema { path: path.to_owned(), found, known: VERSION });
        }
        // Before anything is written, which could only add to the damage.
        let verdict = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0));
        let verdict = verdict.map_err(failed)?;
        if verdict != "ok" {
            return Err(Error::Damaged {
                path: path.to_owned(),
                cause: verdict.replace('\n', " "),
            });
        }
        let schema = SCHEMA.concat();
        db.execute_batch(&format!(
            "{PRAGMAS} BEGIN; {schema} PRAGMA user_version = {VERSION}; COMMIT;"
        ))
        .map_err(failed)?;

        let (jobs, waiting) = mpsc::channel();
        let thread = thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                commit(&mut db, [first].into_iter().chain(waiting.try_iter()).collect());
            }
        });
        Ok(Self { path: path.to_owned(), jobs: Some(jobs), thread: Some(thread) })
    }

    /// Runs `work` alone, and undoes it if it fails. All other work waits, so it should be brief.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_then(work, |_| Ok(())).await
    }

    /// Runs work that deletes something, and then leaves no copy of it in the database's files.
    pub async fn erase(
        &self,
        work: impl FnOnce(&Connection) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.run_then(work, |db| {
            // `secure_delete` clears a row where it is, but not where it was before a page split.
            db.execute_batch("VACUUM")?;
            if db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
                return Err(Refusal::fault(
                    "it is deleted, but a copy stays in studio.sqlite-wal while another program \
                     reads the database; close that program, and stop the server once",
                ));
            }
            Ok(())
        })
        .await
    }

    /// `then` runs outside any transaction, once `work` is committed.
    async fn run_then<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
        then: fn(&Connection) -> Result<()>,
    ) -> Result<T> {
        let (sender, outcome) = oneshot::channel();
        let job: Job =
            Box::new(move |transaction| {
                let outcome = transaction.and_then(|transaction| {
                    // A full disk ends the whole transaction, and what followed would commit by itself.
                    if transaction.is_autocommit() {
                        return Err(Refusal::fault("the database failed"));
                    }
                    let savepoint = transaction.savepoint()?;
                    let done = work(&savepoint)?;
                    savepoint.commit()?;
                    Ok(done)
                });
                Box::new(move |committed: Result<&Connection>| {
                    drop(sender.send(
                        committed.and_then(|db| outcome.and_then(|it| then(db).map(|()| it))),
                    ));
                })
            });
        self.jobs.as_ref().and_then(|jobs| jobs.send(job).ok());
        outcome.await.map_err(|_| Refusal::fault("the database failed"))?
    }
}

fn commit(db: &mut Connection, jobs: Vec<Job>) {
    let mut transaction = db.transaction().map_err(Refusal::from);
    let answers = Vec::from_iter(jobs.into_iter().filter_map(|job| {
        let transaction = transaction.as_mut().map_err(|refusal| refusal.clone());
        catch_unwind(AssertUnwindSafe(|| job(transaction))).ok()
    }));
    let committed = transaction.and_then(|transaction| Ok(transaction.commit()?));
    answers.into_iter().for_each(|answer| answer(committed.clone().map(|()| &*db)));
}

/// Closing the connection folds the log into the one file, which can then be copied.
impl Drop for Store {
    fn drop(&mut self) {
        self.jobs.take();
        self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_fails_or_panics_is_undone_alone() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("db")).unwrap();
        let add = |id: u32, then: fn() -> Result<()>| {
            store.run(move |db| {
                db.execute("INSERT INTO writers VALUES (?)", [id]).map(|_| then())?
            })
        };
        let sum =
            |db: &Connection| Ok(db.query_row("SELECT sum(id) FROM writers", [], |it| it.get(0))?);
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            let (kept, failed, panicked) = tokio::join!(
                add(10, || Ok(())),
                add(100, || Err(Refusal::invalid("no"))),
                add(1000, || panic!("no")),
            );
            assert!(kept.is_ok() && failed.is_err() && panicked.is_err());
            assert_eq!(store.run::<u32>(sum).await.unwrap(), 11);
        });
    }

    #[test]
    fn a_newer_database_is_refused_and_left_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("db");
        Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
        let before = std::fs::read(&path).unwrap();
        let message = Store::open(&path).err().unwrap().to_string();
        assert!(
            message.contains("schema version 2, and this Storyloom reads up to 1"),
            "{message}"
        );
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}
