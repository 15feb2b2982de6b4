; Mole Mine's tunes and effects. Effects leave the first pulse channel to the melody.

.include "game.inc"

.rodata

; A work song in D minor.
tune_mine: sound_score 7, melody, chords, bass, drums
melody:
    instrument sound_lead
    phrase call
    notes "E5 . E5 D5 C5 . G4 . | A4 . C#5 . E5 . - ."
    phrase call
    notes "G5 . F5 . E5 . C#5 . | D5 . . . . . - ."
    instrument sound_flute
    notes "F5 . . G5 A5 . C6 . | G5 . . F5 E5 . C5 . | D5 . . E5 F5 . A5 . | E5 . . . . . - ."
    notes "F5 . . G5 A5 . C6 . | G5 . . A5 G5 . E5 . | F5 . D5 . Bb4 . D5 . | C#5 . E5 . A5 . - ."
    go_to melody
call:
    notes "D5 . D5 E5 F5 . D5 . | A5 . . G5 F5 . D5 -"
    end_notes

chords:
    instrument sound_pluck
    phrase minor
    phrase minor
    phrase major, -2
    phrase major, -5
    phrase minor
    phrase minor
    phrase major, -5
    phrase minor
    .repeat 2
        phrase major, 3
        phrase major, -2
        phrase major, -4
        phrase major, -5
    .endrepeat
    go_to chords
minor:
    notes "- . F4 A4 - . F4 D4"
    end_notes
major:
    notes "- . F#4 A4 - . F#4 D4"
    end_notes

bass:
    instrument sound_short_bass
    phrase tread
    phrase tread
    phrase tread, -2
    phrase tread, -5
    phrase tread
    phrase tread
    phrase tread, -5
    phrase tread
    .repeat 2
        phrase tread, 3
        phrase tread, -2
        phrase tread, -4
        phrase tread, -5
    .endrepeat
    go_to bass
tread:
    notes "D3 . - D3 A2 . A3 ."
    end_notes

drums:
    notes "k . h . s . h h | k . h k s . h ."
    go_to drums

; Drips in the dark.
tune_title: sound_score 12, drips, 0, drone, 0
drips:
    instrument sound_bell
    notes "D5 . A5 . F5 E5 D5 . | C5 . G5 . E5 D5 C5 . | Bb4 . F5 . D5 F5 Bb5 . | A5 . E5 . C#5 . . ."
    go_to drips
drone:
    instrument sound_bass
    notes "D3 . . . A3 . . - | C3 . . . G3 . . - | Bb2 . . . F3 . . - | A2 . . . E3 . . -"
    go_to drone

; The work song's call, in the major at last.
tune_ending: sound_score 8, triumph, thirds, march, roll
triumph:
    instrument sound_lead
    notes "D5 . D5 E5 F#5 . D5 . | A5 . . G5 F#5 . D5 . | G5 . B5 . A5 . C#6 . | D6 . . . . . . -"
    end_notes
thirds:
    instrument sound_echo
    notes "F#4 . F#4 G4 A4 . F#4 . | F#5 . . E5 D5 . A4 . | B4 . G5 . E5 . A5 . | F#5 . . . . . . -"
    end_notes
march:
    instrument sound_bass
    notes "D3 . A3 . D3 . A3 . | D3 . A3 . D3 . F#3 . | G3 . G2 . A3 . A2 . | D3 . . . . . . -"
    end_notes
roll:
    notes "k . s . k . s . | k . s . k . s s | k . s . k s s s | c . . ."
    end_notes

tune_lost: sound_score 10, lament, 0, knell, 0
lament:
    instrument sound_flute
    notes "- . A4 . G4 F4 E4 . C#4 . D4 . . . -"
    end_notes
knell:
    instrument sound_bass
    notes "- . D3 . . . A2 . . . D2 . . . -"
    end_notes

whoosh:
    envelope 0, "246530", 7, -1
    sustain 1
gust:
    envelope 0, "9a98765432210", 11, -1
    sustain 1

effect_swing: sound_score 6, 0, 0, 0, :+
:   instrument whoosh
    notes "x"
    end_notes

effect_dash: sound_score 12, 0, 0, 0, :+
:   instrument gust
    notes "x"
    end_notes

effect_smash: sound_score 4, 0, :+, 0, :++
:   instrument sound_fall
    notes "G3 . ."
    end_notes
:   notes "k c . . ."
    end_notes

effect_gem: sound_score 3, 0, :+, 0, 0
:   instrument sound_bell
    notes "A5 D6 A6 . . . ."
    end_notes

effect_heart: sound_score 4, 0, :+, 0, 0
:   instrument sound_pluck
    notes "F5 A5 C6 F6 . ."
    end_notes

effect_bat: sound_score 3, 0, :+, 0, 0
:   instrument sound_rise
    notes "A6 E6 . ."
    end_notes

effect_hurt: sound_score 5, 0, :+, 0, :++
:   instrument sound_fall
    notes "A5 Eb5 A4 . ."
    end_notes
:   notes "s k . ."
    end_notes

effect_lift: sound_score 5, 0, :+, 0, 0
:   instrument sound_blip
    notes "D6 A5 F5 D5 A4 D4"
    end_notes

effect_cleared: sound_score 5, :+, :++, 0, 0
:   instrument sound_bell
    notes "D5 F#5 A5 D6 . A5 D6 . F#6 . . . . ."
    end_notes
:   instrument sound_echo
    notes "- D5 F#5 A5 . F#5 A5 . D6 . . . . ."
    end_notes
