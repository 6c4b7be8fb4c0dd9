//! Tests of behaviour, through the real binary. They are one program so that it is linked once.

mod support;

// The gate.
mod gate;
mod normalise;
mod verdict;

// Inspecting a case.

// Starting a project.
mod conventions;
mod docs;
mod geohash;
mod init;
mod new;

// Accidents.
mod accidents;

// CI and the local loop.
mod ci_reports;
mod local_loop;
mod shards;

// Audits.

// Fuzzing.
