; Moon Hop's tunes and effects. Effects leave the first pulse channel to the melody.

.include "game.inc"

.rodata

; A skipping jig in G, six rows a bar.
tune_day: sound_score 7, jig, offbeats, skips, brushes
jig:
    instrument sound_lead
    phrase opening
    notes "C5 . E5 A5 . G5 | F#5 . E5 D5 . -"
    phrase opening
    notes "A5 G5 F#5 D5 E5 F#5 | G5 . . . . -"
    instrument sound_flute
    notes "B5 . G5 E5 . G5 | A5 . F#5 D5 . F#5 | G5 . E5 C5 . E5 | D5 . B4 G4 . -"
    notes "B5 . G5 E5 . G5 | C6 . B5 A5 . G5 | F#5 G5 A5 D5 . F#5 | G5 . . . . -"
    go_to jig
opening:
    notes "G4 . B4 D5 . G5 | E5 . G5 D5 . B4"
    end_notes

; Plays a bar of `figure` on each of four roots, in semitones from G.
.macro bars figure, first, second, third, fourth
    phrase figure, first
    phrase figure, second
    phrase figure, third
    phrase figure, fourth
.endmacro

; The figures are bare fifths, which suit the major and the minor chords alike.
.macro jig_bars figure
    bars figure, 0, 0, 2, -5
    bars figure, 0, 0, -5, 0
    bars figure, -3, -5, 5, 0
    bars figure, -3, 2, -5, 0
.endmacro

offbeats:
    instrument sound_pluck
    jig_bars fifths
    go_to offbeats
fifths:
    notes "- D4 G4 - D4 G4"
    end_notes

skips:
    instrument sound_short_bass
    jig_bars skip
    go_to skips
skip:
    notes "G3 . - D3 . G3"
    end_notes

brushes:
    notes "k . h s . h"
    go_to brushes

; A waltz in E minor for the frost and the stars.
tune_night: sound_score 9, waltz, twinkles, sway, 0
waltz:
    instrument sound_flute
    notes "B4 . E5 . G5 . | B5 . . . A5 G5 | E5 . G5 . C6 . | B5 . . . . -"
    notes "A5 . . B5 C6 . | B5 . G5 . E5 . | F#5 . . G5 A5 . | F#5 . . . . -"
    notes "B4 . E5 . G5 . | B5 . . . D6 . | E6 . . D6 C6 . | B5 . . . . -"
    notes "C6 . A5 . E5 . | G5 . . F#5 E5 . | F#5 . B4 . D#5 . | E5 . . . . -"
    go_to waltz

twinkles:
    instrument sound_echo
    .repeat 2, ending
        phrase minor
        phrase minor
        phrase major, -4
        phrase major, 3
        phrase minor, 5
        phrase minor
        phrase major, -5
        .if ending
            phrase minor
        .else
            phrase major, -5
        .endif
    .endrepeat
    go_to twinkles
minor:
    notes "E4 G4 B4 E5 B4 G4"
    end_notes
major:
    notes "E4 G#4 B4 E5 B4 G#4"
    end_notes

sway:
    instrument sound_bass
    notes "E3 . . . . - | E3 . . . D3 - | C3 . . . . - | G3 . . . . -"
    notes "A2 . . . . - | E3 . . . . - | B2 . . . . - | B2 . . . . -"
    notes "E3 . . . . - | E3 . . . D3 - | C3 . . . . - | G3 . . . . -"
    notes "A2 . . . . - | E3 . . . . - | B2 . . . . - | E3 . . . . -"
    go_to sway

; The jig's opening, slowed to a lullaby.
tune_ending: sound_score 11, lullaby, harp, pedal, 0
lullaby:
    instrument sound_bell
    phrase opening
    notes "E5 . G5 C6 . B5 | A5 . D5 F#5 . A5 | G5 . . . . ."
    end_notes
harp:
    instrument sound_echo
    phrase major, 3
    phrase minor
    phrase major, -4
    phrase major, -2
    notes "G4 B4 D5 G5 . -"
    end_notes
pedal:
    instrument sound_bass
    notes "G2 . . . . - | E3 . . . . - | C3 . . . . - | D3 . . . . - | G2 . . . . -"
    end_notes

effect_jump: sound_score 12, 0, :+, 0, 0
:   instrument sound_rise
    notes "D4"
    end_notes

effect_land: sound_score 5, 0, 0, 0, :+
:   notes "k"
    end_notes

effect_carrot: sound_score 3, 0, :+, 0, :++
:   instrument sound_bell
    notes "D6 G6 B6 . . ."
    end_notes
:   notes "h s h"
    end_notes

effect_stomp: sound_score 4, 0, :+, 0, :++
:   instrument sound_rise
    notes "G3 G4 ."
    end_notes
:   notes "s ."
    end_notes

effect_hurt: sound_score 8, 0, :+, 0, :++
:   instrument sound_fall
    notes "B5 G5 E5 C5 ."
    end_notes
:   notes "c . . ."
    end_notes

effect_moon: sound_score 4, :+, :++, 0, 0
:   instrument sound_bell
    notes "G4 B4 D5 G5 A4 C#5 E5 A5 B4 D#5 F#5 B5 . . . . . ."
    end_notes
:   instrument sound_echo
    notes "- . G4 B4 D5 G5 A4 C#5 E5 A5 B4 D#5 F#5 B5 . . . -"
    end_notes
