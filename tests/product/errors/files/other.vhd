entity other is end;
