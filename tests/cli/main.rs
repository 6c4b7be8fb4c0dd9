//! Tests of behaviour, through the real binary. They are one program so that it is linked once.

#[path = "support/portable.rs"]
mod portable;
mod support;

// The gate.
mod bits;
mod gate;
mod layout;
mod messages;
mod normalise;
mod script;
mod uneven_work;
mod verdict;

// Inspecting a case.
mod diff;
mod hints;
mod html;
mod kick;
mod order;
mod traces;

// Starting a project.
mod bless;
mod conventions;
mod docs;
mod examples;
mod fields;
mod fixtures;
mod folders;
mod geohash;
mod init;
mod init_libraries;
mod json_documents;
mod kits;
mod known;
mod libraries;
mod library;
mod new;
mod programs;
mod rules;
mod schemas;

// Suites.
mod generated;
mod refused;
mod suite_keys;
mod table_forms;

// Accidents.
mod accidents;

// CI and the local loop.
mod ci_reports;
mod local_loop;
mod setup_action;
mod shards;

// Audits.
mod audit_libm;
mod audit_nudge;
mod audit_repeat;
mod audit_ties;

// Fuzzing.
mod fuzz;
mod fuzz_bounds;
mod fuzz_domains;
mod fuzz_examples;
mod fuzz_ports;
mod fuzz_rings;
mod fuzz_save;
mod fuzz_time;
