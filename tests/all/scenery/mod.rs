//! Meshes and pictures as obstacles, forms and boids.

mod creatures;
mod files;
pub mod models;
