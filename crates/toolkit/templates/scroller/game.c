/* Fetch the star from the far end of the meadow, and bring it back to the signpost. */

#include "assets.h" /* made by the build from maps/, sprites/ and screens/ */
#include "core.h"
#include "sound.h"

extern const unsigned char theme[], fanfare[], munch[], crunch[], ouch[]; /* from sounds.s */

/* The frames of sprites/hero.png. */
enum { STAND, RUN, JUMP = 3 };
/* The `tag` of tiles in maps/land.tsx. */
enum { TAG_GOAL = 1, TAG_GIFT };
enum { PLAYING, LOST, WON };

/* 0x100 is a pixel a frame. */
static const ne_air_physics physics = {
    {
        0x020, 0x030, /* acceleration, friction */
        0x180, 0x300, /* walking and running speed */
        0x050, 0x600, /* gravity, fastest fall */
        0x780, 0x280, /* a jump's speed, and what is left of it when A is let go */
    },
    0x020, 0x010, /* acceleration and friction in the air; with 0, 0 a jump cannot be steered */
};

static ne_actor hero;
static unsigned char outcome, carrots, has_star;

static void eat_carrot(void) {
    ne_number(NE_BAR_AT(10, 2), ++carrots, 2);
    ne_sound_play_effect(munch);
}

/* Breaks the cell that the hero's head has hit, if it can break. */
static void bump(void) {
    int x = hero.x + hero.width / 2, y = hero.y - 1;
    unsigned char tag = ne_world_traits(x, y) & NE_CELL_TAG;

    if (!ne_camera_destroy(x, y)) return;
    if (tag == TAG_GIFT) eat_carrot();
    else ne_sound_play_effect(crunch);
}

static void move_hero(void) {
    unsigned char traits;

    hero.input = ne_pad_held[0];
    if (hero.input & NE_BUTTON_LEFT) hero.flags = NE_FLIP_H;
    if (hero.input & NE_BUTTON_RIGHT) hero.flags = 0;
    if (ne_actor_step(&hero) & NE_HIT_UP) bump();

    traits = ne_world_traits(hero.x + hero.width / 2, hero.y + hero.height / 2);
    if (traits & NE_CELL_HURTS) outcome = LOST;
    if (has_star && (traits & NE_CELL_TAG) == TAG_GOAL) outcome = WON;
}

static void draw_hero(void) {
    unsigned char frame = STAND;

    if (hero.across.velocity) frame = RUN + (ne_frame_count >> 3 & 1);
    if (!(hero.hits & NE_HIT_DOWN)) frame = JUMP;
    ne_actor_draw(&hero, frames_hero[frame]);
}

/* `register` keeps a pointer in the zero page, which makes cc65's code for it much faster. */
static void update_carrot(register ne_actor *carrot) {
    ne_actor_draw(carrot, frames_carrot[0]);
    if (!ne_actor_overlap(carrot, &hero)) return;
    ne_actor_finish(carrot);
    eat_carrot();
}

static void update_star(register ne_actor *star) {
    ne_actor_draw(star, frames_star[0]);
    if (!ne_actor_overlap(star, &hero)) return;
    ne_actor_finish(star);
    has_star = 1;
    ne_text(NE_BAR_AT(16, 2), "BRING IT HOME!");
    ne_sound_play_effect(munch);
}

/* It walks on every other frame, or on each if it is `fast` in Tiled, and turns at walls and edges.
 * It goes left while it is flipped, and starts as it is in Tiled. */
static void update_beetle(register ne_actor *beetle) {
    if ((++beetle->timer & 1) || beetle->fields[FIELD_FAST]) {
        beetle->dx = beetle->flags & NE_FLIP_H ? -1 : 1;
        if (ne_actor_move(beetle) ||
            !(ne_world_traits(beetle->x + (beetle->flags & NE_FLIP_H ? 3 : 12), beetle->y + 16) &
              (NE_CELL_SOLID | NE_CELL_PLATFORM))) {
            beetle->flags ^= NE_FLIP_H;
        }
    }
    ne_actor_draw(beetle, frames_beetle[beetle->timer >> 3 & 1]);

    if (!ne_actor_overlap(beetle, &hero)) return;
    if (hero.y < beetle->y && hero.down.velocity > 0) { /* stomped */
        ne_actor_finish(beetle);
        hero.down.velocity = -0x400;
        ne_sound_play_effect(crunch);
    } else {
        outcome = LOST;
    }
}

/* The objects near the camera have become actors. */
static void update_actors(void) {
    register ne_actor *actor;

    for (actor = ne_actors; actor != ne_actors + ACTORS; ++actor) {
        switch (actor->kind) {
            case KIND_CARROT: update_carrot(actor); break;
            case KIND_BEETLE: update_beetle(actor); break;
            case KIND_STAR: update_star(actor); break;
        }
    }
}

static void show_title(void) {
    ne_screen_draw(screen_title);
    ne_screen_fade_in();
    do {
        ne_frame_wait();
        ne_pads_read();
    } while (!(ne_pad_held[0] & NE_BUTTON_START));
}

static void start_level(void) {
    ne_screen_fade_out();
    outcome = PLAYING;
    carrots = has_star = 0;
    ne_world_open(map_meadow);
    ne_actor_place(&hero, KIND_HERO);
    hero.width = 12; /* narrower than its picture, to slip through gaps */
    hero.physics = &physics;
    ne_camera_start(&hero);
    ne_actors_start();
    ne_text(NE_BAR_AT(2, 2), "CARROTS 00    FETCH THE STAR");
    ne_screen_fade_in();
    ne_sound_play_tune(theme);
}

static void play_frame(void) {
    ne_pads_read();
    move_hero();
    ne_camera_follow(&hero);
    ne_actors_update();

    ne_camera_sprites_begin();
    draw_hero();
    update_actors();
    ne_sprites_end();
    ne_frame_wait();
}

void main(void) {
    show_title();
    do {
        start_level();
        while (outcome == PLAYING) play_frame();
        ne_sound_play_tune(outcome == WON ? fanfare : ouch);
    } while (outcome == LOST);

    ne_text(NE_BAR_AT(16, 2), "      YOU WIN!");
    ne_game_won = 1; /* the last picture stays when main() returns */
}
