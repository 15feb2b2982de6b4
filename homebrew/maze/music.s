; The tunes and the effects. Melodies are on the first pulse channel, which no effect takes.

.include "maze.inc"

; Semitones from C, for the phrases below.
.enum Root
    F = -7
    G = -5
    A_ = -3
    B_FLAT = -2
    C = 0
    D = 2
    E = -8
.endenum

.rodata

; Accompaniments, a bar each, written on C.
major_arpeggio: notes "C4 G4 E4 G4 C5 G4 E4 G4"
                end_notes
minor_arpeggio: notes "C4 G4 Eb4 G4 C5 G4 Eb4 G4"
                end_notes
major_offbeat:  notes "- E4 - G4 - E4 G4 E4"
                end_notes
minor_offbeat:  notes "- Eb4 - G4 - Eb4 G4 Eb4"
                end_notes
walking_bass:   notes "C3 . G3 . C3 C3 G3 ."
                end_notes
slow_bass:      notes "C3 . . - G3 . C3 -"
                end_notes

; A part that plays `major` and `minor` through a macro's chords, over and over.
.macro accompany voice, chords, major, minor
    .local again
    instrument voice
again:
    chords major, minor
    go_to again
.endmacro

.macro title_chords major, minor
    phrase minor, Root::D
    phrase major, Root::B_FLAT
    phrase major, Root::F
    phrase major, Root::C
    phrase minor, Root::D
    phrase major, Root::B_FLAT
    phrase minor, Root::G
    phrase major, Root::A_
.endmacro

title_tune:
    sound_score 13, melody_of_title, chords_of_title, bass_of_title, slow_drums
melody_of_title:
    instrument sound_lead
    notes "D5 . . A4 D5 E5 F5 . | F5 . . D5 Bb4 . D5 . | C5 . . A4 C5 F5 A5 . | G5 . . . E5 . C5 -"
    notes "D5 . . A4 D5 F5 A5 . | Bb5 . . A5 F5 . D5 . | G5 . F5 . D5 . Bb4 D5 | C#5 . E5 . A4 . . -"
    go_to melody_of_title
chords_of_title: accompany sound_echo, title_chords, major_arpeggio, minor_arpeggio
bass_of_title:   accompany sound_bass, title_chords, slow_bass, slow_bass
slow_drums:
    notes "k . h . s . h h"
    go_to slow_drums

.macro cellar_chords major, minor
    .repeat 2, half
        phrase minor, Root::A_
        phrase minor, Root::A_
        phrase major, Root::F
        phrase major, Root::G + half * (Root::E - Root::G)
    .endrepeat
    phrase minor, Root::D
    phrase major, Root::G
    phrase major, Root::C
    phrase major, Root::F
    phrase minor, Root::D
    phrase major, Root::E
    phrase minor, Root::A_
    phrase major, Root::E
.endmacro

cellar_tune:
    sound_score 12, melody_of_cellar, chords_of_cellar, bass_of_cellar, brisk_drums
melody_of_cellar:
    instrument sound_lead
    notes "A4 - C5 E5 A5 - E5 - | G5 E5 C5 D5 E5 . . - | F5 - A5 F5 C5 - F5 - | G5 F5 E5 D5 B4 . G4 -"
    notes "A4 - C5 E5 A5 - B5 - | C6 B5 A5 G5 E5 . . - | F5 E5 D5 C5 A4 - C5 - | B4 . G#4 . E4 . . -"
    instrument sound_flute
    notes "D5 . F5 . A5 . . F5 | G5 . D5 . B4 . . D5 | E5 . G5 . C6 . B5 G5 | A5 . . . F5 . . -"
    notes "F5 E5 D5 F5 A5 . F5 . | E5 . G#5 . B5 . G#5 . | A5 . E5 C5 A4 . C5 . | B4 . . . - - - -"
    go_to melody_of_cellar
chords_of_cellar: accompany sound_pluck, cellar_chords, major_offbeat, minor_offbeat
bass_of_cellar:   accompany sound_short_bass, cellar_chords, walking_bass, walking_bass
brisk_drums:
    notes "k h s h k k s h"
    go_to brisk_drums

.macro dark_chords major, minor
    phrase minor, Root::E
    phrase major, Root::F
    phrase minor, Root::E
    phrase major, Root::C
    phrase minor, Root::A_
    phrase major, Root::F
    phrase minor, Root::E
    phrase major, Root::C - 1
.endmacro

dark_tune:
    sound_score 18, melody_of_dark, chords_of_dark, bass_of_dark, heartbeat
melody_of_dark:
    instrument sound_bell
    notes "E5 . . . B5 . G5 . | A5 . . . F5 . . . | G5 . E5 . B4 . . . | C5 . E5 . G5 . F#5 ."
    notes "E5 . . . C6 . B5 . | A5 . . . C5 . F5 . | E5 . G5 . B5 . . . | D#5 . . . F#5 . B4 ."
    go_to melody_of_dark
chords_of_dark: accompany sound_echo, dark_chords, major_arpeggio, minor_arpeggio
bass_of_dark:   accompany sound_bass, dark_chords, slow_bass, slow_bass
heartbeat:
    notes "k k . . . . h ."
    go_to heartbeat

.macro ending_chords major, minor
    phrase major, Root::F
    phrase major, Root::C
    phrase minor, Root::D
    phrase major, Root::B_FLAT
    phrase major, Root::F
    phrase minor, Root::G
    phrase major, Root::C
    phrase major, Root::F
.endmacro

ending_tune:
    sound_score 16, melody_of_ending, chords_of_ending, bass_of_ending, 0
melody_of_ending:
    instrument sound_flute
    notes "F5 . . C5 F5 G5 A5 . | G5 . . E5 C5 . E5 . | D5 . . A4 D5 F5 A5 . | Bb5 . . . F5 . . -"
    notes "A5 . . G5 F5 A5 C6 . | Bb5 . A5 . G5 . D5 . | E5 . G5 . C5 . E5 . | F5 . . . . . - -"
    go_to melody_of_ending
chords_of_ending: accompany sound_pluck, ending_chords, major_arpeggio, minor_arpeggio
bass_of_ending:   accompany sound_bass, ending_chords, slow_bass, slow_bass

; One part of a jingle or an effect.
.macro part voice, text
    instrument voice
    notes text
    end_notes
.endmacro

escape_jingle:
    sound_score 6, :+, :++, :+++, 0
:   part sound_lead, "C5 E5 G5 C6 . G5 A5 B5 C6 . . . . ."
:   part sound_echo, "G4 C5 E5 G5 . E5 F5 G5 E5 . . . . ."
:   part sound_bass, "C3 . - E3 . - F3 G3 C3 . . . . ."

game_over_jingle:
    sound_score 14, :+, :++, :+++, 0
:   part sound_flute, "E5 . C5 . B4 A4 G#4 . A4 . . . ."
:   part sound_echo, "C5 . A4 . F4 . E4 . C4 . . . ."
:   part sound_bass, "A2 . . . D3 . E3 . A2 . . . ."

; An effect of one part, on the second pulse channel.
.macro chime row_frames, voice, text
    .local notes_of_chime
    sound_score row_frames, 0, notes_of_chime, 0, 0
notes_of_chime:
    part voice, text
.endmacro

gem_effect:   chime 3, sound_bell, "E6 B6 . . . ."
key_effect:   chime 3, sound_bell, "A5 C#6 E6 A6 . . . ."
gift_effect:  chime 3, sound_bell, "C5 E5 G5 C6 E6 G6 C7 . . . ."
pause_effect: chime 5, sound_bell, "E6 C6 E6 C6 . . ."
tally_effect: chime 3, sound_blip, "A6"
bump_effect:  chime 8, sound_fall, "A2"

step_effect:
    sound_score 3, 0, 0, 0, :+
:   part patter, "x"
trap_effect:
    sound_score 12, 0, 0, 0, :+
:   part scrape, "x"
door_effect:
    sound_score 6, 0, :+, 0, :++
:   part sound_rise, "C4 G4 ."
:   part sound_snare, "x x ."
hurt_effect:
    sound_score 9, 0, :+, 0, :++
:   part sound_fall, "A5 F5 D5 A4 ."
:   part sound_crash, "x . . ."

patter:
    envelope 0, "320", 8
    sustain 1
scrape:
    envelope 2, "34554332210", 12, 0
    sustain 1
