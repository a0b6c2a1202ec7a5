use berth_browser::host;
use berth_model::{launch::Hardware, template::TemplateChoice};
use leptos::prelude::*;

use super::{Field, Mistake, Tone, holds, keyed};

/// Radio buttons for the templates, which fold away to the chosen one.
pub fn template_picker(field: Field<String>, templates: Signal<Vec<TemplateChoice>>, is_open: bool) -> AnyView {
    let (chosen, mistake) = (field.value(), Mistake::at(&field.name(), field.name(), field.errors()));
    let first = chosen.get_untracked();
    Effect::new(move |last: Option<String>| {
        if *chosen.read() != last.unwrap_or_else(|| first.clone()) {
            host::report_choice(field.name(), chosen.get());
        }
        chosen.get()
    });
    // A chosen template that has gone or been disabled stays on the list, so that the choice is not changed silently.
    let names = Memo::new(move |_| {
        let mut names: Vec<_> =
            templates.read().iter().filter(|it| it.can_be_chosen).map(|it| it.name.clone()).collect();
        names.extend(Some(chosen.get()).filter(|chosen| !chosen.is_empty() && !names.contains(chosen)));
        names
    });
    let option = move |name: String| {
        let own = Signal::stored(name.clone());
        let is_chosen = Memo::new(move |_| *chosen.read() == *own.read());
        view! {
            <label class="choice" id=format!("{}={name}", field.name())>
                <input
                    type="radio"
                    name=field.name()
                    value=name.clone()
                    checked=is_chosen.get_untracked()
                    on:input=move |_| field.set(own.get_untracked())
                    use:holds=("checked", is_chosen)
                />
                {description(own, templates)}
            </label>
        }
        .into_any()
    };
    view! {
        <details class="picker" open=is_open>
            <summary>
                <small class="when-open">"Hardware"</small>
                <span class="choice when-closed">{description(chosen.into(), templates)}</span>
            </summary>
            <div
                class="choices"
                role="radiogroup"
                aria-label="Template"
                aria-invalid=mistake.invalid()
                aria-describedby=mistake.described_by()
                data-templates=""
            >
                {keyed(names, option)}
            </div>
        </details>
        {mistake.view()}
    }
    .into_any()
}

fn description(name: Signal<String>, templates: Signal<Vec<TemplateChoice>>) -> AnyView {
    let choice = Memo::new(move |_| TemplateChoice::find(&templates.read(), &name.read()).cloned());
    (move || match (choice.get(), name.get()) {
        (Some(choice), _) => describe(choice),
        (None, name) if name.is_empty() => view! { <span class="muted">"Choose a template"</span> }.into_any(),
        (None, name) => view! { <span><b>{name}</b> " " <small>"not found"</small></span> }.into_any(),
    })
    .into_any()
}

fn describe(TemplateChoice { name, title, description, size, availability, .. }: TemplateChoice) -> AnyView {
    let name = (title != name && !name.starts_with(Hardware::BY_MODEL))
        .then(|| view! { " " <code class="muted">{name}</code> });
    view! {
        <span title=Some(description).filter(|text| !text.is_empty())>
            <b>{title} {name}</b> " " <small>{size}</small>
        </span>
        <span class=Tone::from(&availability).on("end toned") title=availability.why().map(str::to_owned)>
            {availability.to_string()}
        </span>
    }
    .into_any()
}
