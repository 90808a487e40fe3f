//! The page.

fn main() {
    yew::Renderer::<rehearsal_web::ui::App>::new().render();
}
