/* The page of help. */
#include "viewer/viewer.h"

static const char *const KEYS[][2] = {
    {"This help", "H, F1"},
    {"Orbit", "Drag"},
    {"Pan", "Right or Shift drag"},
    {"Zoom to the pointer", "Wheel"},
    {"Focus on a point", "Double click"},
    {"Pick a node or material", "Click"},
    {"Turn the panorama", "Ctrl drag"},
    {"Walk; down and up", "W A S D; Q E"},
    {"Frame again", "F"},
    {"Play or pause", "Space"},
    {"Previous or next clip", "Left, Right"},
    {"Step through time", "Shift Left, Right"},
    {"Next variant, camera", "V, C"},
    {"Next or previous view", "G, Shift G"},
    {"Wireframe", "X"},
    {"Grid", "B"},
    {"Direct, live or traced light", "L"},
    {"Settings", "Tab"},
    {"Clips, nodes, materials", "T, N, M"},
    {"Save a screenshot", "F12"},
    {"Print the camera", "P"},
    {"Stats", "F3"},
    {"Full screen", "F11"},
    {"Open a model or panorama", "Drop it"},
    {"Quit", "Esc"},
};

void list_keys(ochre_panel *panel)
{
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        ochre_panel_text(panel, KEYS[i][0], KEYS[i][1]);
}
