//! Meshes and pictures as obstacles and forms.

mod files;
mod models;
mod solid;
