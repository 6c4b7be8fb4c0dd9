// The Swift port of the two example games.

serve(roomsOps().merging(kickOps()) { rooms, _ in rooms })
