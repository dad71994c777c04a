sequences! {
    Add 5, JumpLt 1;
}
