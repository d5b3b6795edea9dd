"""What people call the common objects of B3/S23."""

NAMES = {
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_3pm": "shillelagh",
    "xs9_31ego": "integral sign",
    "xs9_4aar": "hat",
    "xs10_g8o652z01": "boat-tie",
    "xs12_g8o653z11": "ship-tie",
    "xs14_g88m952z121": "bi-loaf",
    "xs14_69bqic": "paperclip",
    "xs16_g88m996z1221": "bi-pond",
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp15_4r4z4r4": "pentadecathlon",
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
}


def common_name(code: str, rule: str) -> str | None:
    """It is None for any other object or rule."""
    return NAMES.get(code) if rule == "B3/S23" else None
