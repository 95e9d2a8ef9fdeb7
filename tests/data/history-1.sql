BEGIN TRANSACTION;
CREATE TABLE bodies (
    number INTEGER PRIMARY KEY REFERENCES steps ON DELETE CASCADE, aliases TEXT, changes TEXT
);
INSERT INTO "bodies" VALUES(1,'{"old":"new"}','[{"type":"source","before":{"id":"s1","name":"\u914d\u4fe1","kind":"ffmpeg_source","settings":{"looping":true},"notes":{"n":[1]},"audio":{"muted":false,"volume_mul":1.0,"balance":0.5,"sync_offset_ms":0,"monitor":"monitor_only","tracks":{"1":true,"2":true,"3":true,"4":true,"5":true,"6":true}},"filters":{"Lift":{"kind":"gain_filter","settings":{"db":3},"enabled":true,"index":0}}},"after":null},{"type":"item","before":{"scene":{"id":"m","name":"Main","kind":"scene"},"id":7,"source":{"id":"s1","name":"\u914d\u4fe1","kind":"ffmpeg_source"},"transform":{"x":0,"y":0,"rotation":0,"scale_x":1,"scale_y":1,"origin":"top-left","crop":[0,0,0,0],"bounds":"none","box":null,"box_align":"center","clip":false},"enabled":true,"locked":false,"blend":"normal","index":2,"size":[0,0]},"after":{"scene":{"id":"m","name":"Main","kind":"scene"},"id":7,"source":{"id":"s1","name":"\u914d\u4fe1","kind":"ffmpeg_source"},"transform":{"x":0,"y":0,"rotation":0,"scale_x":1,"scale_y":1,"origin":"top-left","crop":[1,0,0,0],"bounds":"cover","box":[30,40],"box_align":"center","clip":true},"enabled":true,"locked":false,"blend":"normal","index":2,"size":[0,0]}}]');
CREATE TABLE steps (
    number INTEGER PRIMARY KEY, collection TEXT, time TEXT, tool TEXT, summary TEXT, size INTEGER
);
INSERT INTO "steps" VALUES(1,'Untitled','2027-01-02T12:00:00+00:00','scene_apply','removed',1139);
COMMIT;
PRAGMA user_version = 1;
