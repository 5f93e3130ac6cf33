//! Meshes and pictures as obstacles, forms and boids.

mod creatures;
mod files;
mod models;
mod solid;
