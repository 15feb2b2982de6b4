; The four duties at 440 Hz on the first pulse channel, then at 880 Hz and half volume on the second.

.include "script.inc"

    .repeat 4, duty
        start PULSE_1, duty << 6 | $3F, $08, 253
        wait 30
    .endrepeat
    write PULSE_1, $30
    .repeat 4, duty
        start PULSE_2, duty << 6 | $38, $08, 126
        wait 30
    .endrepeat
    write PULSE_2, $30
    wait 0
