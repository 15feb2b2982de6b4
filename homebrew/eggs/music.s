; Tunes and sound effects. Effects keep to the second pulse and the noise, under the melody.

.include "game.inc"

.rodata

; Accompaniments of one bar in C, for `phrase` to transpose.
strum_major: notes "- - E4 . - - G4 E4"
             end_notes
strum_minor: notes "- - Eb4 . - - G4 Eb4"
             end_notes
harp_major:  notes "C4 G4 E5 G4 C5 G4 E5 G4"
             end_notes
harp_minor:  notes "C4 G4 Eb5 G4 C5 G4 Eb5 G4"
             end_notes
oom_pah:     notes "C3 . - - G2 . - G2"
             end_notes
long_bass:   notes "C3 . . . . . G3 ."
             end_notes

; A bar for each chord: its root's letter, in lower case for a minor one.
.macro chords text, major, minor
    .local letter, semitones
    .repeat .strlen(text), bar
        letter .set .strat(text, bar)
        semitones .set .strat("24579:0", (letter | $20) - 'a') - '5'    ; from C, G lowest
        .if letter >= 'a'
            phrase minor, semitones
        .else
            phrase major, semitones
        .endif
    .endrepeat
.endmacro

title_tune: sound_score 7, title_melody, title_strum, title_bass, trot
title_melody:
    instrument sound_lead
    notes "G4 . C5 C5 E5 . C5 . | A4 . C5 C5 F5 . - - | G4 . B4 B4 D5 . F5 . | E5 D5 C5 E5 G5 . - -"
    notes "A5 . E5 E5 C5 . E5 . | F5 . A5 F5 D5 . - - | G5 . F5 E5 D5 . B4 . | C5 . G4 . C5 . - -"
    go_to title_melody
title_strum:
    instrument sound_pluck
    chords "CFGCadGC", strum_major, strum_minor
    go_to title_strum
title_bass:
    instrument sound_bass
    chords "CFGCadGC", oom_pah, oom_pah
    go_to title_bass
trot:
    notes "k . h . s . h h"
    go_to trot

garden_tune: sound_score 10, garden_melody, garden_strum, garden_bass, tick
garden_melody:
    instrument sound_flute
    notes "E5 . G5 . E5 D5 C5 . | C5 . E5 . A4 . . - | A4 . C5 . F5 . E5 F5 | D5 . . . G4 . - -"
    notes "E5 . G5 . C6 . B5 G5 | A5 . E5 . C5 . . - | D5 E5 F5 . B4 . D5 . | C5 . . . . . - -"
    instrument sound_pluck
    notes "A5 A5 - F5 - C5 F5 A5 | G5 G5 - E5 - C5 E5 G5 | F5 F5 - D5 - A4 D5 F5 | E5 . G5 . B4 . . -"
    notes "A5 A5 - F5 - A5 C6 A5 | G5 G5 - E5 - G5 C6 G5 | F5 . E5 . D5 . A4 . | B4 . D5 . G5 . - -"
    go_to garden_melody
garden_strum:
    instrument sound_echo
    chords "CaFGCaGCFCdeFCdG", strum_major, strum_minor
    go_to garden_strum
garden_bass:
    instrument sound_bass
    chords "CaFGCaGCFCdeFCdG", oom_pah, oom_pah
    go_to garden_bass
tick:
    notes "- . h . - . h h"
    go_to tick

night_tune: sound_score 14, night_melody, night_harp, night_bass, 0
night_melody:
    instrument sound_flute
    notes "E5 . . . A5 . G5 E5 | F5 . . . C5 . . - | E5 . . . G5 . E5 C5 | D5 . . . . . - -"
    notes "C5 . E5 . A5 . B5 C6 | A5 . . . F5 . D5 . | E5 . . . G5 . B4 . | A4 . . . . . - -"
    instrument sound_bell
    notes "D6 . A5 . F5 . . . | C6 . A5 . E5 . . . | A5 . F5 . C5 . F5 A5 | G5 . . . E5 . . ."
    go_to night_melody
night_harp:
    instrument sound_echo
    chords "aFCGadeadaFe", harp_major, harp_minor
    go_to night_harp
night_bass:
    instrument sound_bass
    chords "aFCGadeadaFe", long_bass, long_bass
    go_to night_bass

cleared_jingle: sound_score 6, cleared_melody, 0, cleared_bass, 0
cleared_melody:
    instrument sound_lead
    notes "G4 C5 E5 G5 . E5 | A4 C5 F5 A5 . B5 | C6 . . . . . -"
    end_notes
cleared_bass:
    instrument sound_bass
    notes "C3 . . E3 . . | F3 . . G3 . . | C4 . G3 . C3 . -"
    end_notes

ending_tune: sound_score 11, ending_melody, ending_harp, ending_bass, 0
ending_melody:
    instrument sound_lead
    notes "G4 . C5 C5 E5 . C5 . | A4 . C5 C5 F5 . . . | G5 . F5 E5 D5 . B4 . | E5 . . . G5 . . ."
    notes "A5 . . . F5 . A5 . | G5 . . . E5 . G5 . | F5 . E5 . D5 . B5 . | C6 . . . . . . . -"
    end_notes
ending_harp:
    instrument sound_echo
    chords "CFGCFCGC", harp_major, harp_minor
    end_notes
ending_bass:
    instrument sound_bass
    chords "CFGCFCG", long_bass, long_bass
    notes "C3 . . . . . . . -"
    end_notes

.macro pulse_effect row_frames, voice, text
    .local part
    sound_score row_frames, 0, part, 0, 0
part:
    instrument voice
    notes text
    end_notes
.endmacro

.macro noise_effect voice, text
    .local part
    sound_score 4, 0, 0, 0, part
part:
    instrument voice
    notes text
    end_notes
.endmacro

push_sound:   pulse_effect 3, sound_rise, "G3 . ."
pass_sound:   pulse_effect 2, clack, "E6 . ."
hatch_sound:  pulse_effect 4, peep, "C7 . - E7 . -"
undo_sound:   pulse_effect 3, sound_blip, "G5 E5 C5"
select_sound: pulse_effect 3, sound_blip, "C6 G6"
star_sound:   pulse_effect 3, sound_bell, "G6 C7 . . ."
crack_sound:  noise_effect snap, "x . ."
rustle_sound: noise_effect leaves, "x . . ."

clack:  envelope 2, "d830"
        sustain 1
peep:   envelope 1, "8bca730", -3, 1
        sustain 1
snap:   envelope 0, "f5d94210", 9, -1
        sustain 1
leaves: envelope 0, "246564433210", 3
        sustain 1
