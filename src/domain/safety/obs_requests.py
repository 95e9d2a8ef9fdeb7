"""Every request that scenewright can send to OBS. The connection refuses any other.

Absent on purpose: outputs (stream, record, replay buffer, virtual camera), hotkeys, vendor
calls, profiles, stream settings, video settings, and saving screenshots to a path.
"""

READS = frozenset(
    """
    GetVersion GetStats GetVideoSettings GetSceneCollectionList GetStreamStatus GetRecordStatus
    GetSceneList GetGroupList GetSceneItemList GetGroupSceneItemList GetSceneItemId
    GetSceneItemSource GetSceneItemPrivateSettings
    GetInputList GetInputKindList GetInputSettings GetSourcePrivateSettings GetSourceActive
    GetInputMute GetInputVolume GetInputAudioBalance GetInputAudioSyncOffset
    GetInputAudioMonitorType GetInputAudioTracks GetMediaInputStatus
    GetSourceFilterList GetSourceScreenshot
    Sleep
    """.split()  # noqa: SIM905 - as a literal it would not fit on one screen
)

WRITES = frozenset(
    """
    CreateScene RemoveScene SetSceneName
    SetCurrentProgramScene SetCurrentPreviewScene TriggerStudioModeTransition
    CreateSceneItem RemoveSceneItem SetSceneItemTransform SetSceneItemEnabled SetSceneItemLocked
    SetSceneItemBlendMode SetSceneItemIndex SetSceneItemPrivateSettings
    CreateInput RemoveInput SetInputName SetInputSettings SetSourcePrivateSettings
    SetInputMute SetInputVolume SetInputAudioBalance SetInputAudioSyncOffset
    SetInputAudioMonitorType SetInputAudioTracks TriggerMediaInputAction SetMediaInputCursor
    CreateSourceFilter RemoveSourceFilter SetSourceFilterSettings SetSourceFilterEnabled
    SetSourceFilterIndex
    """.split()  # noqa: SIM905
)
