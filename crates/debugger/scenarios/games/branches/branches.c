/* Every kind of control flow, laid out in the ways that make cc65 blur its lines. */

unsigned char n, x, y, z, done;
unsigned int wide;

void one(void) {
    ++z;
}

void two(unsigned char amount) {
    z += amount;
}

void if_else(void) {
    unsigned char local = n;

    if (local & 1) one();
    else two(3);
    if (n & 2) one();
    wide = wide + x / 2 + y;
    if (n == 3) {
        one();
    } else if (n > 8) {
        two(1);
    } else {
        y = n;
    }
    if (n & 4)
        local = 1;
    else
        two(local);
    if (local == 1) one();
    else if (local == 2) two(2);
    else two(5);
}

void shared_stores(void) {
    if (n & 1) x = 1;
    else x = 2;
    if (n & 2) x = n;
    else x = 2;
    if (n & 4) {
        y = 0;
        x = 0;
    } else {
        one();
        x = 1;
    }
    if (!y) x = 0;
    else x = 7;
    if (n < 5) two(1);
    else two(2);
}

void shared_lines(void) {
    if (n & 1) {
        x = 1;
        one();
        two(4);
    } else {
        x = 2;
        one();
        two(4);
    }
    if (n & 2) {
        ++y;
    } else {
        one();
        ++y;
    }
    if (n & 4) {
        one();
        --y;
    } else {
        --y;
    }
    switch (n & 3) {
        case 0:
            x = 5;
            two(9);
            break;
        case 1:
            x = 6;
            two(9);
            break;
    }
    z = 0;
}

void loops(void) {
    unsigned char i;

    for (i = 0; i < n; ++i) {
        if (i == 2)
            continue;
        if (i == 5 || n == 7)
            break;
        ++y;
    }
    x = n & 3;
    if (n & 4) one();
    while (x) {
        --x;
    }
    if (n & 1) one();
    while (x < 3) ++x;
    for (i = 0; i < 3; ++i) y += i;
    do {
        --x;
        if (x & 1) one();
    } while (x);
    for (i = 0; i < 4;) {
        i += 2;
    }
    for (;;) {
        if (++x > 2) break;
        one();
    }
    z = 1;
}

void operators(void) {
    if (n > 2 &&
        (n & 1)) one();
    if (n == 1 ||
        n > 9) one();
    if (n > 3
        && (n & 2)
        && n != 7) {
        one();
    }
    wide = n;
    if (wide == 4
        || n > 8) {
        one();
    }
    if (wide == 5
        && y != 200) {
        one();
    }
    x = n & 1 ? 4 : 5;
    y = n & 2
        ? x + 1
        : z;
    z = x == 4 && n > 3;
}

void switches(void) {
    switch (n) {
        case 0: one(); break;
        case 1: two(1); break;
        case 2:
            if (y & 1) one();
            break;
        case 3:
        case 4:
            ++y;
        case 5:
            if (n == 4) one();
            else x = 3;
            break;
        default:
            two(n);
    }
    ++x;
}

unsigned char returns(unsigned char value) {
    unsigned char half = value / 2;

    if (value == 1) return 9;
    if (value == 2)
        return 8;
    if (half == 2) {
        one();
        return half;
    }
    if (value & 1) return 1;
    else return 2;
}

void early_exits(unsigned char value) {
    if (value == 1)
        return;
    if (value == 2 || value == 3)
        return;
    if (value == 4)
        goto out;
    one();
out:
    ++y;
}

void tail_call(void) {
    if (n & 1)
        one();
}

/* With a local to drop, a return is a jump to cc65's runtime. */
void exits_with_locals(unsigned char value) {
    unsigned char local = 0;

    if (value == 1)
        return;
    if (value > 10 || value == 3)
        return;
    for (local = 0; local < 2; ++local) {
        if (value & 1)
            one();
        else
            two(6);
    }
    if (value > 5) ++y;
    if (wide > 4) {
        if ((x & 1) || n == 6) return;
        wide = wide + x / 2;
    }
    if (n & 2) {
        if (n > 5 && n != 7) return;
    } else if (n > 4) {
        y = 5;
    }
}

/* Each jump to these two `break`s becomes an RTS, or a branch to one. */
void last_switch(void) {
    switch (n & 1) {
        case 0:
            if (n & 2) {
                ++x;
            } else if (n & 4) {
                ++y;
            }
            break;
        case 1:
            if (n > 5) {
                --z;
            }
            break;
        default:
            z = 3;
    }
}

void main(void) {
    for (n = 0; n < 12; ++n) {
        if_else();
        shared_stores();
        shared_lines();
        loops();
        operators();
        switches();
        x = returns(n);
        early_exits(n);
        tail_call();
        last_switch();
        exits_with_locals(n);
    }
    done = 1;
}
