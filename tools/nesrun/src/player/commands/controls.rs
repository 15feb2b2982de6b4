//! Changing what keys and buttons do.

use anyhow::Result;
use nestegg_play::{Keymap, Source};

use crate::player::Player;
use crate::player::host::Host;
use crate::player::mapping::{BUTTONS, Mapping};
use crate::player::menu::{Binding, Page};

impl<H: Host> Player<'_, H> {
    /// Pressing a key when a gamepad's button is wanted, or the reverse, leaves the page unchanged.
    pub(super) fn bind(&mut self, source: Source, name: String) -> Result<()> {
        let Some(binding) = self.menu.binding() else {
            return Ok(());
        };
        let Binding {
            mapping,
            action,
            column,
        } = binding;
        self.menu.pop();
        if mapping.is_for_gamepad() == (source == Source::Keyboard) || name.is_empty() {
            self.refresh_menu();
            return Ok(());
        }
        let keymap = &self.settings.keymap;
        let lost = mapping.job_of(keymap, source, &name);
        if let Some((owner, job)) = lost.filter(|&lost| lost != (mapping, action)) {
            self.messages.say(format!(
                "{} is no longer {}",
                mapping.spell_out(&name),
                owner.describe(job)
            ));
        }
        let names = match column {
            Some(column) => mapping.names(keymap, action).with(column, name),
            None => vec![name],
        };
        let bound = self
            .settings
            .change(|settings| mapping.bind(&mut settings.keymap, action, names));
        if column.is_none() {
            if let (Mapping::Gamepad(player), Source::Gamepad(gamepad)) = (mapping, source) {
                self.inputs.controls.assign(gamepad, player);
            }
            if let Some(action) = BUTTONS
                .into_iter()
                .skip_while(|&button| button != action)
                .nth(1)
            {
                self.menu.push(Page::Bind(Binding { action, ..binding }), 0);
            }
        }
        self.refresh_menu();
        bound
    }

    pub(super) fn unbind(
        &mut self,
        Binding {
            mapping,
            action,
            column,
        }: Binding,
    ) -> Result<()> {
        let mut names = mapping.names(&self.settings.keymap, action).0;
        if column == Some(0) && !names.is_empty() {
            names.remove(0);
        } else {
            names.truncate(1);
        }
        self.settings
            .change(|settings| mapping.bind(&mut settings.keymap, action, names))
    }

    pub(super) fn reset_controls(&mut self) -> Result<()> {
        self.messages.say("The controls are back to their defaults");
        self.settings
            .change(|settings| settings.keymap = Keymap::default())
    }
}
