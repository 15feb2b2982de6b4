; Sweeps. Each steps every four frames.

.include "script.inc"

    start PULSE_1, $BF, $F4, 253        ; down by a sixteenth, until the period would overflow
    wait 150
    start PULSE_1, $BF, $FF, 100        ; up: the first channel takes 1 off the period...
    wait 60
    write PULSE_1, $30
    start PULSE_2, $BF, $FF, 100        ; ...and the second takes nothing
    wait 30
    start PULSE_2, $BF, $00, $400       ; a sweep that is off still mutes a low note
    wait 30
    start PULSE_2, $BF, $08, $400       ; unless it points up
    wait 30
    start PULSE_2, $BF, $08, 7          ; and a period under 8 is mute
    wait 0
