//! The worker that holds the engine.

fn main() {
    rehearsal_web::worker::serve();
}
