// Written by tools/choose-sequences.py. Each row is instructions with their modes.
sequences! {
    Add 1, Add 4;
    Add 1, Store64 2;
    Add 4, Add 4;
    Add 4, JumpLt 1;
    Add 4, JumpLt 9;
    Add 5, Store64 2;
    Add 5, Store64 6;
    Element 0, Load64 1;
    Load64 0, Add 1;
    Load64 0, Add 4;
    Load64 0, Add 5;
    Load64 0, JumpEq 5;
    Load64 0, Load64 0;
    Load64 0, Load64 1;
    Load64 1, Load64 0;
    Load64 4, Add 5;
    Load64 4, Load64 4;
    Move 0, Jump 0;
    Move 4, Jump 0;
    Move 4, Move 4;
    New 0, Store64 0;
    Store64 0, Store64 0;
    Store64 1, Store64 1;
    Store64 9, Store64 1;
}
