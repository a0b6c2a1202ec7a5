use berth_model::launch::JobForm;
use leptos::prelude::*;

use super::{inputs::Inputs, runtime};

pub fn fields(inputs: Inputs, form: JobForm) -> AnyView {
    view! {
        <section class="card" aria-label="Job">
            <div class="fields">
                {inputs.text("name", "Name", form.name, "my-job")}
                {inputs.text("image", "Image", form.image, "")}
            </div>
            {inputs.text("command", "Command", form.command, "A line for sh, or blank for the image's own")}
            <div class="fields">
                {inputs.text("pods", "Pods at a time", form.pods, "")}
                {inputs.text("completions", "Pods that must succeed", form.completions, "the same")}
            </div>
            {inputs.template(["template", "size"], &form.template, &form.size, true)}
        </section>
        {runtime::fields(inputs, form.runtime)}
    }
    .into_any()
}
